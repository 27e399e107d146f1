from django.urls import include, path

from autopilot.overview import dashboard, month_end, pack, suppliers
from autopilot.workbench import actions, bill, queue

in_business = [
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("suppliers/", suppliers.suppliers, name="suppliers"),
    path("suppliers/<int:pk>/", suppliers.supplier, name="supplier"),
    path("month-end/", month_end.month_end, name="month-end"),
    path("pack/", pack.pack, name="pack"),
    path("bills/", queue.bills, name="bills"),
    path("bills/<int:pk>/", bill.show, name="bill"),
    path("bills/<int:pk>/version/", bill.version, name="bill-version"),
    path("bills/<int:pk>/words/", bill.words, name="bill-words"),
    path("bills/<int:pk>/save/", bill.save, name="save-bill"),
    path("bills/<int:pk>/verdict/", actions.verdict, name="verdict"),
    path("bills/<int:pk>/assign/", actions.assign, name="assign"),
    path("bills/<int:pk>/dispute/", actions.dispute, name="dispute"),
]

urlpatterns = [
    path("", queue.home, name="home"),
    path("selection/", queue.act_on_selection, name="selection"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("businesses/", queue.businesses, name="businesses"),
    path("b/<slug:business>/", include(in_business)),
    path("b/<slug:business>/autopilot/", include("autopilot.coding.urls")),
]
