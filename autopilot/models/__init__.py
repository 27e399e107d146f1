from autopilot.models.decisions import BillText, Decision, Review, Verdict, Wording
from autopilot.models.policy import ApprovalLimit, PolicyVersion

__all__ = [
    "ApprovalLimit",
    "BillText",
    "Decision",
    "PolicyVersion",
    "Review",
    "Verdict",
    "Wording",
]
