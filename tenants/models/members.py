from enum import Enum, auto

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db import models

from tenants.models.businesses import Business
from tenants.models.signin import SignInSettings


class Role(models.TextChoices):
    OWNER = "owner"
    REVIEWER = "reviewer"
    CLIENT = "client"
    AUDITOR = "auditor"


class Ability(Enum):
    SEE_DOCUMENTS = auto()
    UPLOAD = auto()
    SEE_BOOKS = auto()
    REVIEW = auto()
    MANAGE = auto()


ABILITIES = {
    Role.OWNER: set(Ability),
    Role.REVIEWER: {Ability.SEE_DOCUMENTS, Ability.UPLOAD, Ability.SEE_BOOKS, Ability.REVIEW},
    Role.CLIENT: {Ability.SEE_DOCUMENTS, Ability.UPLOAD},
    Role.AUDITOR: {Ability.SEE_DOCUMENTS, Ability.SEE_BOOKS},
}


class Member(models.Model):
    """A user's place in the firm. History names members, so one who leaves is only deactivated."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, related_name="member")
    role = models.CharField(max_length=10, choices=Role)
    assigned = models.ManyToManyField(
        Business,
        blank=True,
        related_name="members",
        verbose_name="businesses",
        help_text="An owner sees every business. Anyone else sees only these.",
    )
    wants_digest = models.BooleanField(default=True, editable=False)
    digest_sent_on = models.DateField(null=True, editable=False)

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def businesses(self) -> models.QuerySet[Business]:
        return Business.objects.all() if self.is_owner else self.assigned.all()

    @property
    def can(self) -> dict[str, bool]:
        """For templates: `member.can.review`."""
        return {ability.name.lower(): self.may(ability) for ability in Ability}

    @property
    def authenticator_apps(self) -> models.QuerySet[Authenticator]:
        apps: models.QuerySet[Authenticator] = Authenticator.objects.filter(
            user=self.user_id, type=Authenticator.Type.TOTP
        )
        return apps

    @property
    def lacks_two_factor(self) -> bool:
        """The firm requires it, and they have not set it up."""
        unmet = ~models.Exists(self.authenticator_apps)
        return SignInSettings.objects.filter(unmet, two_factor_required=True).exists()

    def may(self, ability: Ability) -> bool:
        return ability in ABILITIES[Role(self.role)]


class ApiToken(models.Model):
    """Acts as its member. Only the token's hash is kept."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_on = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name
