from django.urls import path

from autopilot.coding import views

urlpatterns = [
    path("", views.overview, name="autopilot"),
    path("backtest/", views.start_backtest, name="start-backtest"),
    path("mode/", views.switch, name="autopilot-mode"),
    path("suppliers/<int:pk>/mode/", views.switch, name="supplier-mode"),
]
