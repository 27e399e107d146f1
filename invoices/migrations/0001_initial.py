from decimal import Decimal

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import invoices.models.documents
import invoices.models.email
import invoices.models.fields
import invoices.models.imports
import tenants.places
import tenants.secrets


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StrayEmail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("sender", models.TextField(blank=True)),
                ("subject", models.TextField(blank=True)),
                ("size", models.BigIntegerField()),
                (
                    "original",
                    models.FileField(max_length=255, upload_to=invoices.models.email.stray_path),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=100)),
                ("name", models.CharField(max_length=500)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("expense", "Expense"),
                            ("asset", "Asset"),
                            ("liability", "Liability"),
                            ("equity", "Equity"),
                            ("income", "Income"),
                            ("bank", "Bank or card"),
                        ],
                        default="expense",
                        max_length=10,
                    ),
                ),
                ("archived", models.BooleanField(default=False)),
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
                "ordering": ["code", "name"],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("size", models.BigIntegerField()),
                ("sha256", models.CharField(blank=True, db_index=True, max_length=64)),
                (
                    "original",
                    models.FileField(
                        blank=True,
                        max_length=255,
                        upload_to=invoices.models.documents.original_path,
                    ),
                ),
                ("media_type", models.CharField(blank=True, max_length=100)),
                (
                    "state",
                    models.CharField(
                        choices=[("received", "Reading"), ("read", "Read"), ("failed", "Not read")],
                        default="received",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("covers", models.PositiveIntegerField(default=0)),
                ("emailed_by", models.TextField(blank=True)),
                ("email_key", models.CharField(blank=True, max_length=64)),
                ("split", models.JSONField(default=list)),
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
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="invoices.document",
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bill",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("document", "Document"),
                            ("history", "History"),
                            ("ledger", "Ledger"),
                        ],
                        default="document",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("needs_review", "Needs review"),
                            ("blocked", "Blocked"),
                            ("approved", "Approved"),
                            ("publishing", "Publishing"),
                            ("published", "Published"),
                            ("publish_failed", "Publish failed"),
                            ("rejected", "Rejected"),
                        ],
                        default="checking",
                        max_length=20,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("as_read", models.JSONField(null=True)),
                ("disputed", models.BooleanField(default=False)),
                ("may_teach", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("invoice", "Invoice"),
                            ("credit_note", "Credit note"),
                            ("receipt", "Receipt"),
                            ("other", "Not a bill"),
                        ],
                        default="invoice",
                        max_length=12,
                    ),
                ),
                ("supplier_name", models.TextField(blank=True)),
                ("supplier_tax_number", models.TextField(blank=True)),
                ("addressee", models.TextField(blank=True)),
                ("number", models.TextField(blank=True)),
                ("number_key", models.TextField(blank=True)),
                ("date", models.DateField(null=True)),
                ("other_date", models.DateField(null=True)),
                ("due_date", models.DateField(null=True)),
                ("posting_date", models.DateField(null=True)),
                ("po_number", models.TextField(blank=True)),
                ("currency", models.TextField(blank=True)),
                ("exchange_rate", invoices.models.fields.ExactDecimalField(null=True)),
                ("rate_source", models.TextField(blank=True)),
                ("net", invoices.models.fields.ExactDecimalField(null=True)),
                ("tax", invoices.models.fields.ExactDecimalField(null=True)),
                ("rounding", invoices.models.fields.ExactDecimalField(null=True)),
                ("total", invoices.models.fields.ExactDecimalField(null=True)),
                ("paid", invoices.models.fields.ExactDecimalField(null=True)),
                (
                    "paid_with",
                    models.CharField(
                        choices=[
                            ("bank", "Bank"),
                            ("card", "Card"),
                            ("cash", "Cash"),
                            ("owner", "The owner's own money"),
                        ],
                        max_length=10,
                        null=True,
                    ),
                ),
                ("reverse_charge", models.BooleanField(default=False)),
                ("iban", models.TextField(blank=True)),
                ("bank_code", models.TextField(blank=True)),
                ("bank_account", models.TextField(blank=True)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="bills",
                        to="invoices.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DocumentPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("width", models.FloatField()),
                ("height", models.FloatField()),
                ("source", models.CharField(max_length=10)),
                ("words", models.JSONField()),
                (
                    "picture",
                    models.FileField(
                        max_length=255, upload_to=invoices.models.documents.picture_path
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
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="invoices.document",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="ExchangeRate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("currency", models.CharField(choices=tenants.places.currencies, max_length=3)),
                (
                    "date",
                    models.DateField(
                        help_text="It serves bills of this date, and for 31 days after."
                    ),
                ),
                (
                    "rate",
                    invoices.models.fields.ExactDecimalField(
                        help_text="Units of the business's currency for one of this.",
                        validators=[django.core.validators.MinValueValidator(Decimal("1E-12"))],
                    ),
                ),
                ("source", models.CharField(help_text="Who published it.", max_length=200)),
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
                "ordering": ["-date", "currency"],
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("name", models.CharField(max_length=255)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                (
                    "original",
                    models.FileField(
                        blank=True, max_length=255, upload_to=invoices.models.imports.import_path
                    ),
                ),
                ("mapping", models.JSONField(null=True)),
                ("signature", models.CharField(blank=True, max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("preview", "To confirm"),
                            ("importing", "Importing"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("rows", models.PositiveIntegerField(null=True)),
                ("added", models.PositiveIntegerField(null=True)),
                ("summary", models.TextField(blank=True)),
                ("warning", models.TextField(blank=True)),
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
                    "sender",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ImportedRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.UUIDField()),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Inbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=invoices.models.email.new_inbox_key, max_length=10, unique=True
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
        ),
        migrations.CreateModel(
            name="LockDate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "date",
                    models.DateField(help_text="Nothing can be booked on or before this day."),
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
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "id",
                    models.SmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "address",
                    models.EmailField(
                        help_text="Each business gets its own form of this: bills+its-name@example.com.",
                        max_length=254,
                    ),
                ),
                (
                    "way",
                    models.CharField(
                        choices=[
                            ("imap", "An IMAP mailbox"),
                            ("postmark", "Postmark's inbound webhook"),
                            ("mailgun", "A Mailgun route"),
                        ],
                        default="imap",
                        max_length=10,
                        verbose_name="mail arrives by",
                    ),
                ),
                ("host", models.CharField(blank=True, max_length=253, verbose_name="IMAP server")),
                ("port", models.PositiveIntegerField(default=993)),
                (
                    "security",
                    models.CharField(
                        choices=[
                            ("tls", "TLS, usually on port 993"),
                            ("starttls", "STARTTLS, usually on port 143"),
                        ],
                        default="tls",
                        max_length=10,
                    ),
                ),
                ("username", models.CharField(blank=True, max_length=254)),
                ("password", tenants.secrets.EncryptedTextField(blank=True)),
                (
                    "signing_key",
                    tenants.secrets.EncryptedTextField(
                        blank=True, verbose_name="webhook signing key"
                    ),
                ),
                (
                    "webhook_secret",
                    tenants.secrets.EncryptedTextField(
                        default=invoices.models.email.new_secret, editable=False
                    ),
                ),
                ("uid_validity", models.BigIntegerField(default=0, editable=False)),
                ("last_uid", models.BigIntegerField(default=0, editable=False)),
                ("checked_at", models.DateTimeField(editable=False, null=True)),
                ("problem", models.TextField(blank=True, editable=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_mailbox")
                ],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("subject_type", models.CharField(max_length=100)),
                ("subject_id", models.BigIntegerField()),
                ("text", models.TextField()),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Payment",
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
                ("reference", models.TextField(blank=True)),
                ("ledger_id", models.CharField(blank=True, max_length=100)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Allocation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", invoices.models.fields.ExactDecimalField()),
                ("written_off", invoices.models.fields.ExactDecimalField(default=Decimal(0))),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "bill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allocations",
                        to="invoices.bill",
                    ),
                ),
                (
                    "payment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allocations",
                        to="invoices.payment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject_type", models.CharField(max_length=100)),
                ("subject_id", models.BigIntegerField()),
                ("topic", models.TextField()),
                ("text", models.TextField()),
                ("wants_document", models.BooleanField(default=False)),
                ("asked_at", models.DateTimeField(auto_now_add=True)),
                ("answer", models.TextField(blank=True)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "answered_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
                (
                    "asked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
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
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="invoices.document",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("number", models.PositiveIntegerField()),
                ("snapshot", models.JSONField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
                (
                    "bill",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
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
                "ordering": ["number"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StoredLesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lesson", models.JSONField()),
                (
                    "bill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lessons",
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
            name="Supplier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("key", models.TextField(editable=False)),
                ("tax_number", models.TextField(blank=True)),
                ("country", models.CharField(blank=True, max_length=2)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="merged",
                        to="invoices.supplier",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.AddField(
            model_name="payment",
            name="supplier",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="payments",
                to="invoices.supplier",
            ),
        ),
        migrations.AddField(
            model_name="bill",
            name="supplier",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="bills",
                to="invoices.supplier",
            ),
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("name", "Name"), ("tax_number", "Tax number")], max_length=10
                    ),
                ),
                ("text", models.TextField()),
                ("key", models.TextField()),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "bill",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="invoices.bill",
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="invoices.supplier",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "aliases",
                "ordering": ["kind", "text"],
            },
        ),
        migrations.CreateModel(
            name="TaxCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=200)),
                ("rate", invoices.models.fields.ExactDecimalField(help_text="In percent.")),
                (
                    "reverse_charge",
                    models.BooleanField(
                        default=False,
                        help_text="The supplier charges no tax, and the business accounts for it.",
                    ),
                ),
                (
                    "xero_name",
                    models.CharField(
                        blank=True,
                        help_text="For export files, if it differs.",
                        max_length=200,
                        verbose_name="name in Xero",
                    ),
                ),
                (
                    "quickbooks_name",
                    models.CharField(
                        blank=True,
                        help_text="For export files, if it differs.",
                        max_length=200,
                        verbose_name="name in QuickBooks",
                    ),
                ),
                ("archived", models.BooleanField(default=False)),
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
                "ordering": ["reverse_charge", "-rate", "pk"],
            },
        ),
        migrations.CreateModel(
            name="BillLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("description", models.TextField(blank=True)),
                ("net", invoices.models.fields.ExactDecimalField()),
                ("quantity", invoices.models.fields.ExactDecimalField(null=True)),
                ("unit_price", invoices.models.fields.ExactDecimalField(null=True)),
                ("tax_rate", invoices.models.fields.ExactDecimalField(null=True)),
                ("sku", models.TextField(blank=True)),
                ("unit", models.TextField(blank=True)),
                ("po_number", models.TextField(blank=True)),
                ("is_charge", models.BooleanField(default=False)),
                ("box", models.JSONField(null=True)),
                (
                    "tracking_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                ("coded_by", models.CharField(max_length=10, null=True)),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="invoices.account",
                    ),
                ),
                (
                    "bill",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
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
                (
                    "tax_code",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="invoices.taxcode",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.AddField(
            model_name="account",
            name="default_tax_code",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="invoices.taxcode",
            ),
        ),
        migrations.CreateModel(
            name="TrackingOption",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("category", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=200)),
                ("archived", models.BooleanField(default=False)),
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
                "ordering": ["category", "name"],
            },
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                condition=models.Q(("email_key", ""), _negated=True),
                fields=("business", "email_key"),
                name="email_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="documentpage",
            constraint=models.UniqueConstraint(fields=("document", "number"), name="document_page"),
        ),
        migrations.AddConstraint(
            model_name="exchangerate",
            constraint=models.UniqueConstraint(
                fields=("business", "currency", "date"), name="one_rate_a_day"
            ),
        ),
        migrations.AddConstraint(
            model_name="importedrow",
            constraint=models.UniqueConstraint(
                fields=("business", "fingerprint"), name="imported_row"
            ),
        ),
        migrations.AddConstraint(
            model_name="inbox",
            constraint=models.UniqueConstraint(fields=("business",), name="one_inbox"),
        ),
        migrations.AddConstraint(
            model_name="lockdate",
            constraint=models.UniqueConstraint(fields=("business",), name="one_lock_date"),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(
                fields=["subject_type", "subject_id"], name="invoices_no_subject_c15379_idx"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="note",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="683b65349cb405e7a138b971c728eb4b432d2203",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_6f659",
                    table="invoices_note",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="allocation",
            constraint=models.UniqueConstraint(fields=("payment", "bill"), name="allocated_once"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                fields=["subject_type", "subject_id"], name="invoices_qu_subject_54bd83_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("bill", "number"), name="bill_revision"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="revision",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="832767ad0d0b10ba2655d2d600612475ceaf3688",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_328e2",
                    table="invoices_revision",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="supplier",
            index=models.Index(fields=["business", "key"], name="invoices_su_busines_0a313f_idx"),
        ),
        migrations.AddConstraint(
            model_name="supplier",
            constraint=models.UniqueConstraint(fields=("business", "name"), name="supplier_name"),
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["business", "date"], name="invoices_pa_busines_5ef8c0_idx"),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ledger_id", ""), _negated=True),
                fields=("business", "ledger_id"),
                name="payment_ledger_id",
            ),
        ),
        migrations.AddIndex(
            model_name="bill",
            index=models.Index(fields=["business", "state"], name="invoices_bi_busines_59c98f_idx"),
        ),
        migrations.AddIndex(
            model_name="bill",
            index=models.Index(
                fields=["business", "number_key"], name="invoices_bi_busines_687d29_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="bill",
            index=models.Index(fields=["supplier", "date"], name="invoices_bi_supplie_e9acf5_idx"),
        ),
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(fields=("business", "kind", "key"), name="alias"),
        ),
        migrations.AddConstraint(
            model_name="taxcode",
            constraint=models.UniqueConstraint(fields=("business", "code"), name="tax_code_code"),
        ),
        migrations.AddConstraint(
            model_name="billline",
            constraint=models.UniqueConstraint(fields=("bill", "position"), name="bill_line"),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                condition=models.Q(("code", ""), _negated=True),
                fields=("business", "code"),
                name="account_code",
                violation_error_message="This business already has an account with this code.",
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                condition=models.Q(("code", "")),
                fields=("business", "name"),
                name="account_name",
                violation_error_message="This business already has an account of this name.",
            ),
        ),
        migrations.AddConstraint(
            model_name="trackingoption",
            constraint=models.UniqueConstraint(
                fields=("business", "category", "name"), name="tracking_option"
            ),
        ),
    ]
