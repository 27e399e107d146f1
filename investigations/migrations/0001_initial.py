import uuid
from decimal import Decimal

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import invoices.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("invoices", "0001_initial"),
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="BankLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("amount", invoices.models.fields.ExactDecimalField()),
                ("currency", models.CharField(max_length=3)),
                ("description", models.TextField(blank=True)),
                ("counterparty", models.TextField(blank=True)),
                ("reference", models.TextField(blank=True)),
                ("account", models.TextField(blank=True)),
                ("batch", models.UUIDField(default=uuid.uuid4)),
                ("format", models.CharField(blank=True, max_length=10)),
                ("value_date", models.DateField(null=True)),
                ("balance", invoices.models.fields.ExactDecimalField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "Reconciling"),
                            ("matched", "Matched"),
                            ("exception", "Exception"),
                            ("explained", "Explained"),
                            ("money_in", "Money in"),
                            ("not_supplier", "Not for suppliers"),
                            ("before_start", "Before the start"),
                        ],
                        default="new",
                        max_length=12,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("by_hand", models.BooleanField(default=False)),
                ("fee", invoices.models.fields.ExactDecimalField(default=Decimal(0))),
                (
                    "exchange_difference",
                    invoices.models.fields.ExactDecimalField(default=Decimal(0)),
                ),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "payment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="bank_line",
                        to="invoices.payment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cap", models.DecimalField(decimal_places=2, max_digits=10)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="OpeningBalance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("outstanding", invoices.models.fields.ExactDecimalField()),
                (
                    "bill",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="opening_balance",
                        to="invoices.bill",
                    ),
                ),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PaymentException",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "To judge"),
                            ("waiting", "Waiting for the bill"),
                            ("rejected", "Unexplained"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("explained", "Explained"),
                            ("unknown", "Unknown"),
                            ("cap_reached", "Cap reached"),
                            ("model_failed", "Model failed"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("partial_payment", "Partial payment"),
                            ("missing_reference", "Missing reference"),
                            ("duplicate_payment", "Duplicate payment"),
                            ("timing", "Timing"),
                            ("fx_rounding", "Exchange or rounding"),
                            ("dispute", "Dispute"),
                            ("bank_fee", "Bank fee"),
                            ("early_discount", "Early discount"),
                            ("credit_applied", "Credit applied"),
                            ("missing_bill", "Missing bill"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=20,
                    ),
                ),
                ("by_model", models.BooleanField(default=False)),
                ("drafts_deleted", models.PositiveIntegerField(default=0)),
                ("digest", models.CharField(blank=True, max_length=32)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="exceptions",
                        to="investigations.batch",
                    ),
                ),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "line",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exception",
                        to="investigations.bankline",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="invoices.question",
                    ),
                ),
            ],
            options={
                "verbose_name": "exception",
            },
        ),
        migrations.CreateModel(
            name="Hypothesis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rank", models.PositiveSmallIntegerField()),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("partial_payment", "Partial payment"),
                            ("missing_reference", "Missing reference"),
                            ("duplicate_payment", "Duplicate payment"),
                            ("timing", "Timing"),
                            ("fx_rounding", "Exchange or rounding"),
                            ("dispute", "Dispute"),
                            ("bank_fee", "Bank fee"),
                            ("early_discount", "Early discount"),
                            ("credit_applied", "Credit applied"),
                            ("missing_bill", "Missing bill"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=20,
                    ),
                ),
                ("statement", models.TextField()),
                ("confidence", models.FloatField()),
                (
                    "evidence",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=40), size=None
                    ),
                ),
                ("plan", models.JSONField()),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "exception",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hypotheses",
                        to="investigations.paymentexception",
                    ),
                ),
            ],
            options={
                "ordering": ["rank"],
            },
        ),
        migrations.CreateModel(
            name="PaymentSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "start_date",
                    models.DateField(
                        blank=True,
                        help_text="Earlier bills count as paid, unless they are listed as unpaid at this date. Leave it empty to start where the imported history does.",
                        null=True,
                    ),
                ),
                (
                    "batch_cap",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal(1),
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(Decimal(0))],
                        verbose_name="most that a model may cost in one batch",
                    ),
                ),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
            ],
            options={
                "verbose_name": "payment settings",
                "verbose_name_plural": "payment settings",
            },
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("payee", models.TextField()),
                (
                    "cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("partial_payment", "Partial payment"),
                            ("missing_reference", "Missing reference"),
                            ("duplicate_payment", "Duplicate payment"),
                            ("timing", "Timing"),
                            ("fx_rounding", "Exchange or rounding"),
                            ("dispute", "Dispute"),
                            ("bank_fee", "Bank fee"),
                            ("early_discount", "Early discount"),
                            ("credit_applied", "Credit applied"),
                            ("missing_bill", "Missing bill"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("wages", "Wages"),
                            ("tax", "Tax"),
                            ("transfer", "Transfer"),
                            ("other", "Other"),
                        ],
                        max_length=10,
                    ),
                ),
                ("limit", invoices.models.fields.ExactDecimalField(default=Decimal(0))),
                ("currency", models.CharField(max_length=3)),
                ("verdicts", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("accepted", "Accepted"),
                            ("retired", "Retired"),
                        ],
                        default="proposed",
                        max_length=10,
                    ),
                ),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="invoices.supplier",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="bankline",
            name="rule",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="lines",
                to="investigations.rule",
            ),
        ),
        migrations.CreateModel(
            name="StatementAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("layout", models.CharField(blank=True, max_length=80)),
                ("currency", models.CharField(max_length=3)),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="invoices.account",
                    ),
                ),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="bankline",
            name="statement_account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="lines",
                to="investigations.statementaccount",
            ),
        ),
        migrations.CreateModel(
            name="SupplierStatement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="invoices.supplier",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StatementEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("reference", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("amount", invoices.models.fields.ExactDecimalField()),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "statement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="investigations.supplierstatement",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("confirm", "Confirmed"),
                            ("correct", "Corrected"),
                            ("reject", "Rejected"),
                            ("not_supplier", "Not for suppliers"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("partial_payment", "Partial payment"),
                            ("missing_reference", "Missing reference"),
                            ("duplicate_payment", "Duplicate payment"),
                            ("timing", "Timing"),
                            ("fx_rounding", "Exchange or rounding"),
                            ("dispute", "Dispute"),
                            ("bank_fee", "Bank fee"),
                            ("early_discount", "Early discount"),
                            ("credit_applied", "Credit applied"),
                            ("missing_bill", "Missing bill"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("wages", "Wages"),
                            ("tax", "Tax"),
                            ("transfer", "Transfer"),
                            ("other", "Other"),
                        ],
                        max_length=10,
                    ),
                ),
                ("payee", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("shown", models.JSONField()),
                ("plan", models.JSONField()),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "exception",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="investigations.paymentexception",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="successor",
                        to="investigations.verdict",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="paymentexception",
            index=models.Index(
                fields=["business", "state", "outcome"], name="investigati_busines_841b76_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="hypothesis",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("evidence__0__isnull", False),
                    ("evidence__len__gt", 0),
                    ("evidence__0__regex", "^[a-z]+:[0-9]+$"),
                ),
                name="hypothesis_has_evidence",
            ),
        ),
        migrations.AddConstraint(
            model_name="hypothesis",
            constraint=models.UniqueConstraint(
                fields=("exception", "rank"), name="hypothesis_rank"
            ),
        ),
        migrations.AddConstraint(
            model_name="paymentsettings",
            constraint=models.UniqueConstraint(fields=("business",), name="one_payment_settings"),
        ),
        migrations.AddIndex(
            model_name="bankline",
            index=models.Index(fields=["business", "state"], name="investigati_busines_43396a_idx"),
        ),
        migrations.AddIndex(
            model_name="bankline",
            index=models.Index(fields=["business", "date"], name="investigati_busines_872089_idx"),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                condition=models.Q(("supersedes", None)),
                fields=("exception",),
                name="one_first_verdict",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="verdict",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="ffefb3f9755e62b8ffd71510f33ade4c23e326a1",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_15fc9",
                    table="investigations_verdict",
                    when="BEFORE",
                ),
            ),
        ),
    ]
