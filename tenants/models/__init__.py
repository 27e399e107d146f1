from tenants.models.audit import AuditEvent
from tenants.models.base import AppendOnly, BusinessManager, BusinessRecord
from tenants.models.businesses import Business
from tenants.models.jobs import PendingJob
from tenants.models.language_model import ModelCall, ModelEndpoint
from tenants.models.members import Ability, ApiToken, Member, Role
from tenants.models.signin import SignInSettings

__all__ = [
    "Ability",
    "ApiToken",
    "AppendOnly",
    "AuditEvent",
    "Business",
    "BusinessManager",
    "BusinessRecord",
    "Member",
    "ModelCall",
    "ModelEndpoint",
    "PendingJob",
    "Role",
    "SignInSettings",
]
