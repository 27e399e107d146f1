"""The routes under /accounts/. allauth's for signing up or changing an address are left out."""

from allauth.account import urls as account
from allauth.mfa.base import urls as two_factor_steps
from django.urls import include, path
from django.views.generic import RedirectView

from tenants import single_sign_on, two_factor

WANTED = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
    "mfa_authenticate",
    "mfa_reauthenticate",
}

urlpatterns = [
    *(each for each in account.urlpatterns if each.name in WANTED),
    path("2fa/", RedirectView.as_view(pattern_name="account"), name="mfa_index"),
    path("2fa/", include([each for each in two_factor_steps.urlpatterns if each.name in WANTED])),
    path("2fa/on/", two_factor.TurnOn.as_view(), name="mfa_activate_totp"),
    path("2fa/off/", two_factor.TurnOff.as_view(), name="mfa_deactivate_totp"),
    path("2fa/recovery-codes/", include("allauth.mfa.recovery_codes.urls")),
    path("oidc/<slug:provider_id>/", single_sign_on.begin, name="openid_connect_login"),
    path("oidc/<slug:provider_id>/back/", single_sign_on.finish, name="openid_connect_callback"),
]
