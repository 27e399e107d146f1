from django.urls import include, path

from matching.views import bills, orders, suppliers

in_business = [
    path("orders/", orders.orders, name="orders"),
    path("orders/new/", orders.edit, name="new-order"),
    path("orders/<int:pk>/", orders.order, name="order"),
    path("orders/<int:pk>/edit/", orders.edit, name="edit-order"),
    path("orders/<int:pk>/close/", orders.close, {"closed": True}, name="close-order"),
    path("orders/<int:pk>/reopen/", orders.close, {"closed": False}, name="reopen-order"),
    path("orders/<int:pk>/receive/", orders.receive, name="receive-goods"),
    path("receipts/<int:pk>/remove/", orders.remove_receipt, name="remove-receipt"),
    path("bills/<int:pk>/supplier/", bills.link_supplier, name="link-supplier"),
    path("bills/<int:pk>/bank-details/", bills.confirm_bank_details, name="confirm-bank-details"),
    path("bills/<int:pk>/pairs/", bills.pair_lines, name="pair-lines"),
    path("suppliers/<int:pk>/merge/", suppliers.merge, name="merge-supplier"),
    path("suppliers/<int:pk>/unmerge/", suppliers.unmerge, name="unmerge-supplier"),
    path("aliases/<int:pk>/forget/", suppliers.forget_alias, name="forget-alias"),
    path(
        "bank-accounts/<int:pk>/retire/", suppliers.retire_bank_account, name="retire-bank-account"
    ),
]

urlpatterns = [path("b/<slug:business>/", include(in_business))]
