from rest_framework.routers import SimpleRouter

from automation.api.exports import ExportViewSet
from tenants.api.base import BUSINESS

router = SimpleRouter(use_regex_path=False)
router.register(f"{BUSINESS}/exports", ExportViewSet, "api-export")
urlpatterns = router.urls
