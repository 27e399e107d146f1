from autopilot.models.backtests import Backtest
from autopilot.models.coding import CodingRule, Phrase, Precedent, Study, Switch, Trial
from autopilot.models.decisions import BillText, Decision, Review, Verdict, Wording
from autopilot.models.policy import ApprovalLimit, PolicyVersion

__all__ = [
    "ApprovalLimit",
    "Backtest",
    "BillText",
    "CodingRule",
    "Decision",
    "Phrase",
    "PolicyVersion",
    "Precedent",
    "Review",
    "Study",
    "Switch",
    "Trial",
    "Verdict",
    "Wording",
]
