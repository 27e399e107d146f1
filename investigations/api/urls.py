from rest_framework.routers import SimpleRouter

from investigations.api import exceptions, payments
from tenants.api.base import BUSINESS

router = SimpleRouter(use_regex_path=False)
router.register(f"{BUSINESS}/exceptions", exceptions.ExceptionViewSet, "api-exception")
router.register(f"{BUSINESS}/bank-lines", payments.BankLineViewSet, "api-bank-line")
router.register(f"{BUSINESS}/payment-rules", payments.RuleViewSet, "api-payment-rule")
router.register(
    f"{BUSINESS}/statement-accounts", payments.StatementAccountViewSet, "api-statement-account"
)
urlpatterns = router.urls
