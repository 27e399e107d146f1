import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import automation.browser.perception.values
import automation.models.outbox
import tenants.secrets


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("invoices", "0001_initial"),
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExportBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("number", models.PositiveIntegerField()),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "exported_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("holder", models.CharField(max_length=100)),
                ("access_token", tenants.secrets.EncryptedTextField()),
                ("refresh_token", tenants.secrets.EncryptedTextField()),
                ("expires_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "holder"), name="one_grant")
                ],
            },
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("choosing", "Waiting for a choice of company"),
                            ("importing", "Bringing in the books"),
                            ("connected", "Connected"),
                            ("ended", "Disconnected"),
                        ],
                        default="choosing",
                        max_length=10,
                    ),
                ),
                ("company", models.CharField(blank=True, max_length=100)),
                ("company_name", models.TextField(blank=True)),
                ("companies", models.JSONField(default=dict, editable=False)),
                ("address", models.URLField(blank=True)),
                ("database", models.CharField(blank=True, max_length=100)),
                ("login", models.CharField(blank=True, max_length=200)),
                ("secret", tenants.secrets.EncryptedTextField(blank=True)),
                ("order_sheet", models.URLField(blank=True, max_length=500)),
                ("as_drafts", models.BooleanField(default=False, verbose_name="publish as drafts")),
                ("accounts", models.JSONField(default=dict, editable=False)),
                ("cursors", models.JSONField(default=dict, editable=False)),
                ("unread_feeds", models.JSONField(default=list, editable=False)),
                (
                    "sync_due_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("synced_at", models.DateTimeField(editable=False, null=True)),
                ("sync_problem", models.TextField(blank=True, editable=False)),
                ("problem", models.TextField(blank=True, editable=False)),
                ("paused_until", models.DateTimeField(editable=False, null=True)),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("signed_out", models.BooleanField(default=False, editable=False)),
                ("shift", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "grant",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="automation.grant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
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
                        choices=[
                            ("account", "Account"),
                            ("tax_code", "Tax Code"),
                            ("tracking", "Tracking"),
                            ("supplier", "Supplier"),
                            ("bill", "Bill"),
                        ],
                        max_length=10,
                    ),
                ),
                ("record_id", models.BigIntegerField()),
                ("ref", models.CharField(max_length=200)),
                ("is_alias", models.BooleanField(default=False)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="automation.connection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OutboxEntry",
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
                        choices=[
                            ("bill", "Bill"),
                            ("amendment", "Amendment"),
                            ("adjustment", "Adjustment"),
                            ("payment", "Payment"),
                            ("fee", "Bank fee"),
                            ("exchange", "Exchange difference"),
                            ("write_off", "Write-off"),
                            ("overpaid", "Overpayment"),
                        ],
                        default="bill",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("withdrawn", "Withdrawn"),
                            ("deleted", "Deleted in the ledger"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("payload", models.JSONField()),
                ("corrected", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "marker",
                    models.CharField(
                        default=automation.models.outbox.new_marker, max_length=20, unique=True
                    ),
                ),
                ("ref", models.CharField(blank=True, max_length=200)),
                ("in_doubt_since", models.DateTimeField(null=True)),
                ("adopted", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("round", models.PositiveIntegerField(default=0)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("silences", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("obstacle", models.CharField(blank=True, max_length=220)),
                (
                    "overruled",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=220), default=list, size=None
                    ),
                ),
                ("read_back", models.JSONField(null=True)),
                ("differences", models.JSONField(default=list)),
                ("differences_accepted", models.BooleanField(default=False)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="entries",
                        to="automation.exportbatch",
                    ),
                ),
                (
                    "bill",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outbox_entries",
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
                    "connection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="entries",
                        to="automation.connection",
                    ),
                ),
                (
                    "payment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="outbox_entries",
                        to="invoices.payment",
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
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("purpose", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("aborted", "Aborted"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("question", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("screenshot", models.FileField(blank=True, max_length=255, upload_to="")),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "bill",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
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
                    "connection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="automation.connection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedSignIn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("state", tenants.secrets.EncryptedTextField()),
                ("saved_at", models.DateTimeField(auto_now=True)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "connection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="automation.connection",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.TextField()),
                ("action", models.CharField(blank=True, max_length=30)),
                ("reason", models.TextField(blank=True)),
                ("following", models.TextField(blank=True)),
                ("screenshot", models.FileField(blank=True, max_length=255, upload_to="")),
                ("tabs", models.JSONField(default=list)),
                ("progress", models.JSONField(default=list)),
                ("target", models.JSONField(null=True)),
                ("candidates", models.JSONField(default=list)),
                ("choice", models.JSONField(null=True)),
                (
                    "way",
                    models.CharField(
                        blank=True,
                        choices=[
                            (
                                automation.browser.perception.values.Way["SELECTOR"],
                                "the plan's locator",
                            ),
                            (automation.browser.perception.values.Way["LABEL"], "its label"),
                            (
                                automation.browser.perception.values.Way["ACCESSIBILITY"],
                                "the accessibility tree",
                            ),
                            (
                                automation.browser.perception.values.Way["RANKER"],
                                "the learned ranker",
                            ),
                            (automation.browser.perception.values.Way["OCR"], "sight (OCR)"),
                            (
                                automation.browser.perception.values.Way["VISION"],
                                "the vision model",
                            ),
                        ],
                        max_length=20,
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[("begun", "Begun"), ("worked", "Worked"), ("failed", "Failed")],
                        default="begun",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("seconds", models.FloatField(null=True)),
                (
                    "business",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.business",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="automation.run",
                    ),
                ),
            ],
            options={
                "ordering": ["run", "number"],
            },
        ),
        migrations.AddConstraint(
            model_name="exportbatch",
            constraint=models.UniqueConstraint(fields=("business", "number"), name="batch_number"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="exportbatch",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="c6039bc25433c836b4f1b81f6a70c95fb1599c81",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_4bb0e",
                    table="automation_exportbatch",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="connection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["importing", "connected"])),
                fields=("business",),
                name="one_ledger",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                fields=("connection", "kind", "record_id"), name="link_record"
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_alias", False)),
                fields=("connection", "kind", "ref"),
                name="link_ref",
            ),
        ),
        migrations.AddIndex(
            model_name="outboxentry",
            index=models.Index(
                fields=["connection", "state", "due_at"], name="automation__connect_9c041c_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="outboxentry",
            index=models.Index(fields=["connection", "ref"], name="automation__connect_0e72ab_idx"),
        ),
        migrations.AddConstraint(
            model_name="outboxentry",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("kind", "bill"),
                    models.Q(("state__in", ["withdrawn", "deleted"]), _negated=True),
                ),
                fields=("bill",),
                name="published_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="outboxentry",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["withdrawn", "deleted"]), _negated=True),
                fields=("payment", "kind"),
                name="paid_once",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("state", "running")), fields=["id"], name="running_runs"
            ),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("run", "number"), name="step_number"),
        ),
    ]
