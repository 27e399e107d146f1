"""Writing the audit trail."""

from collections.abc import Mapping

from django.db.models import Model

from tenants.models import AuditEvent, Business, Member

Values = Mapping[str, object]
BLANKS: tuple[object, ...] = (None, "", [], ())


def record(
    action: str,
    subject: Model,
    *,
    by: Member | None,
    before: Values | None = None,
    after: Values | None = None,
    note: str = "",
) -> AuditEvent:
    """Call it in the change's own transaction. The action reads as "someone ACTION subject"."""
    business_id = (
        subject.pk if isinstance(subject, Business) else getattr(subject, "business_id", None)
    )
    return AuditEvent.objects.create(
        business_id=business_id,
        actor=by,
        action=action,
        subject_type=subject._meta.label_lower,
        subject_id=subject.pk,
        subject=str(subject),
        changes=differences(before or {}, after or {}),
        note=note,
    )


def differences(before: Values, after: Values) -> list[tuple[str, str, str]]:
    pairs = ((name, before.get(name), after.get(name)) for name in {**before, **after})
    return [
        (name, _text(old), _text(new))
        for name, old, new in pairs
        if old != new and _text(old) != _text(new)
    ]


def values_of(row: Model) -> dict[str, object]:
    """What a person can set on a saved row, by the fields' labels. Secrets are left out."""
    values: dict[str, object] = {
        str(field.verbose_name): getattr(row, field.name)
        for field in row._meta.concrete_fields
        if field.editable and not field.primary_key and not getattr(field, "secret", False)
    }
    for field in row._meta.many_to_many:
        values[str(field.verbose_name)] = ", ".join(map(str, getattr(row, field.name).all()))
    return values


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value in BLANKS else str(value)
