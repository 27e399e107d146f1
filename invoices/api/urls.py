from rest_framework.routers import SimpleRouter

from invoices.api import businesses, chart, documents, imports
from tenants.api.base import BUSINESS

router = SimpleRouter(use_regex_path=False)
router.register("businesses", businesses.BusinessViewSet, "api-business")
router.register(f"{BUSINESS}/documents", documents.DocumentViewSet, "api-document")
router.register(f"{BUSINESS}/imports/<slug:kind>", imports.ImportViewSet, "api-import")
router.register(f"{BUSINESS}/accounts", chart.AccountViewSet, "api-account")
router.register(f"{BUSINESS}/tax-codes", chart.TaxCodeViewSet, "api-tax-code")
router.register(f"{BUSINESS}/tracking-options", chart.TrackingOptionViewSet, "api-tracking")
router.register(f"{BUSINESS}/suppliers", chart.SupplierViewSet, "api-supplier")
urlpatterns = router.urls
