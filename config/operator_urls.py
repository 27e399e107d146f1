"""The routes of the operator's host."""

from django.urls import path
from django.views.generic import RedirectView

from tenants import signin
from tenants.admin import admin_login
from tenants.firms.admin import operator_site

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="operator:firms_firm_changelist"), name="home"),
    path("enter/<int:user_id>/<token>/", signin.enter, name="enter"),
    path("admin/login/", admin_login),
    path("admin/", operator_site.urls),
]

handler500 = "config.errors.server_error"
