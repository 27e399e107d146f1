from rest_framework.routers import SimpleRouter

from matching.api import orders
from tenants.api.base import BUSINESS

router = SimpleRouter(use_regex_path=False)
router.register(f"{BUSINESS}/orders", orders.OrderViewSet, "api-order")
router.register(f"{BUSINESS}/receipts", orders.ReceiptViewSet, "api-receipt")
urlpatterns = router.urls
