from django.urls import include, path

from autopilot.workbench import bill, queue

in_business = [
    path("bills/", queue.bills, name="bills"),
    path("bills/<int:pk>/", bill.show, name="bill"),
    path("bills/<int:pk>/save/", bill.save, name="save-bill"),
    path("bills/<int:pk>/verdict/", bill.verdict, name="verdict"),
]

urlpatterns = [
    path("", queue.home, name="home"),
    path("businesses/", queue.businesses, name="businesses"),
    path("b/<slug:business>/", include(in_business)),
]
