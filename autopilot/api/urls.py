from rest_framework.routers import SimpleRouter

from autopilot.api.bills import BillViewSet
from tenants.api.base import BUSINESS

router = SimpleRouter(use_regex_path=False)
router.register(f"{BUSINESS}/bills", BillViewSet, "api-bill")
urlpatterns = router.urls
