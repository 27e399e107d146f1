from django.urls import include, path

from tenants import signin
from tenants.views import account, businesses, members, trail
from tenants.views.signin import sign_in_settings

urlpatterns = [
    path("enter/<int:user_id>/<token>/", signin.enter, name="enter"),
    path("accounts/", include("tenants.signin_urls")),
    path("account/", account.account, name="account"),
    path("account/digest/", account.switch_digest, name="switch-digest"),
    path("account/tokens/<int:pk>/revoke/", account.revoke, name="revoke-token"),
    path("members/", members.members, name="members"),
    path("members/invite/", members.invite, name="invite"),
    path("members/<int:pk>/", members.access, name="access"),
    path("members/<int:pk>/invite/", members.invite_again, name="invite-again"),
    path("members/<int:pk>/two-factor/", members.lost_device, name="reset-two-factor"),
    path("sign-in/", sign_in_settings, name="sign-in-settings"),
    path("trail/", trail.trail, name="trail"),
    path("samples/remove/", businesses.remove_samples, name="remove-samples"),
    path("b/<slug:business>/trail/", trail.trail, name="trail"),
    path("b/<slug:business>/export/", businesses.export, name="export-business"),
    path("b/<slug:business>/erase/", businesses.erase, name="erase"),
]
