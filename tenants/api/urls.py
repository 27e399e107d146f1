from rest_framework.routers import SimpleRouter

from tenants.api.base import BUSINESS
from tenants.api.views import TrailViewSet

router = SimpleRouter(use_regex_path=False)
router.register(f"{BUSINESS}/trail", TrailViewSet, "api-trail")
urlpatterns = router.urls
