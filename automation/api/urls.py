from django.urls import path
from rest_framework.routers import SimpleRouter

from automation.api.exports import ExportViewSet
from automation.api.ledger import LedgerViewSet, OutboxViewSet
from automation.api.sign_in import SignInViewSet
from tenants.api.base import BUSINESS

router = SimpleRouter(use_regex_path=False)
router.register(f"{BUSINESS}/exports", ExportViewSet, "api-export")
router.register(f"{BUSINESS}/outbox", OutboxViewSet, "api-outbox")
urlpatterns = [
    *router.urls,
    path(f"{BUSINESS}/ledger/", LedgerViewSet.as_view({"get": "state"}), name="api-ledger"),
    path(
        f"{BUSINESS}/ledger/sign-in/",
        SignInViewSet.as_view({"get": "state", "post": "begin", "patch": "choose"}),
        name="api-ledger-sign-in",
    ),
]
