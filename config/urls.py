"""The routes of a firm's host."""

from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from automation.watching import WatchConsumer
from autopilot.workbench.presence import PresenceConsumer
from tenants.admin import admin_login
from tenants.live import LiveConsumer
from tenants.throttling import too_many_attempts

APPS = ["tenants", "invoices", "matching", "automation", "investigations", "autopilot"]

urlpatterns = [
    *(path("", include(f"{app}.urls")) for app in APPS),
    *(path("api/v1/", include(f"{app}.api.urls")) for app in APPS),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api-docs"),
    path("admin/login/", admin_login),
    # allauth's page is throttled, and the admin's own is not.
    path("admin/password_change/", RedirectView.as_view(pattern_name="account_change_password")),
    path("admin/", admin.site.urls),
]

handler429 = too_many_attempts

socket_patterns = [
    path("ws/live/", LiveConsumer.as_asgi()),
    path("ws/b/<slug:business>/bills/<int:pk>/", PresenceConsumer.as_asgi()),
    path("ws/b/<slug:business>/ledger/runs/<int:pk>/", WatchConsumer.as_asgi()),
]

handler500 = "config.errors.server_error"
