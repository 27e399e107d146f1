from matching.models.orders import GoodsReceipt, Order, OrderLine, OrderLink, Pairing
from matching.models.suppliers import BankAccount, BankCheck
from matching.models.tolerances import Tolerance
from matching.models.twins import Twin

__all__ = [
    "BankAccount",
    "BankCheck",
    "GoodsReceipt",
    "Order",
    "OrderLine",
    "OrderLink",
    "Pairing",
    "Tolerance",
    "Twin",
]
