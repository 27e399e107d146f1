from decimal import Decimal

import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import tenants.places
import tenants.secrets


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Business",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in addresses.", unique=True, verbose_name="short name"
                    ),
                ),
                ("country", models.CharField(choices=tenants.places.countries, max_length=2)),
                ("currency", models.CharField(choices=tenants.places.currencies, max_length=3)),
                (
                    "tax_registered",
                    models.BooleanField(
                        default=True,
                        help_text="Only a registered business reclaims the tax on its bills.",
                        verbose_name="registered for VAT or GST",
                    ),
                ),
                ("tax_number", models.CharField(blank=True, max_length=40)),
                (
                    "is_sample",
                    models.BooleanField(default=False, editable=False, verbose_name="sample"),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "businesses",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ModelCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("purpose", models.CharField(db_index=True, max_length=100)),
                ("cost", models.DecimalField(decimal_places=10, max_digits=20)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="ModelEndpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        help_text="Of any OpenAI-compatible API, such as https://api.openai.com/v1. Bills' figures and text will be sent there.",
                        max_length=500,
                        verbose_name="address",
                    ),
                ),
                (
                    "key",
                    tenants.secrets.EncryptedTextField(
                        blank=True, help_text="Stored encrypted. Leave empty to keep it."
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        help_text="Words explanations and hypotheses.", max_length=200
                    ),
                ),
                (
                    "vision_model",
                    models.CharField(
                        blank=True,
                        help_text="If set, it is shown pages that could not be read.",
                        max_length=200,
                    ),
                ),
                (
                    "input_price",
                    models.DecimalField(
                        decimal_places=4,
                        help_text="For a million tokens.",
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(Decimal(0))],
                    ),
                ),
                (
                    "output_price",
                    models.DecimalField(
                        decimal_places=4,
                        help_text="For a million tokens.",
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(Decimal(0))],
                    ),
                ),
                (
                    "monthly_cap",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal(20),
                        help_text="In the prices' currency. No call is made that could take spending past it.",
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(Decimal(0))],
                    ),
                ),
            ],
            options={
                "verbose_name": "language model",
                "verbose_name_plural": "language model",
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("reviewer", "Reviewer"),
                            ("client", "Client"),
                            ("auditor", "Auditor"),
                        ],
                        max_length=10,
                    ),
                ),
                ("wants_digest", models.BooleanField(default=True, editable=False)),
                ("digest_sent_on", models.DateField(editable=False, null=True)),
                (
                    "assigned",
                    models.ManyToManyField(
                        blank=True,
                        help_text="An owner sees every business. Anyone else sees only these.",
                        related_name="members",
                        to="tenants.business",
                        verbose_name="businesses",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="member",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_used_on", models.DateField(editable=False, null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to="tenants.member",
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
            },
        ),
        migrations.CreateModel(
            name="PendingJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("queue", models.CharField(max_length=20)),
                ("name", models.CharField(max_length=200)),
                ("arguments", models.JSONField()),
                ("due_at", models.DateTimeField()),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("last_error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "business",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInSettings",
            fields=[
                (
                    "id",
                    models.SmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "two_factor_required",
                    models.BooleanField(
                        default=False,
                        help_text="Until a member has set it up, their pages and API tokens are closed to them.",
                        verbose_name="require two-factor sign-in",
                    ),
                ),
                (
                    "provider_name",
                    models.CharField(
                        blank=True,
                        help_text="Shown on the sign-in page, such as Microsoft.",
                        max_length=40,
                    ),
                ),
                (
                    "issuer",
                    models.CharField(
                        blank=True,
                        help_text="Such as https://accounts.google.com. Empty it to stop using the provider.",
                        max_length=500,
                        verbose_name="issuer's address",
                    ),
                ),
                (
                    "client_id",
                    models.CharField(blank=True, max_length=191, verbose_name="client ID"),
                ),
                (
                    "client_secret",
                    tenants.secrets.EncryptedTextField(
                        blank=True, help_text="Stored encrypted. Leave empty to keep it."
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_way_to_sign_in")
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("action", models.CharField(max_length=60)),
                ("subject_type", models.CharField(max_length=100)),
                ("subject_id", models.BigIntegerField()),
                ("subject", models.TextField()),
                (
                    "changes",
                    models.JSONField(
                        default=list, encoder=django.core.serializers.json.DjangoJSONEncoder
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "business",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["subject_type", "subject_id"], name="tenants_aud_subject_6ac8aa_idx"
                    )
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="auditevent",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="c29700a79f8b78d2227dc7a6a70fa6ca950d9c4b",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_53472",
                    table="tenants_auditevent",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="pendingjob",
            index=models.Index(fields=["queue", "due_at"], name="tenants_pen_queue_feca5a_idx"),
        ),
    ]
