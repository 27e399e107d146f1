from django.apps import AppConfig
from django.core.management.commands import makemigrations
from django.utils.module_loading import autodiscover_modules
from django_tenants.management.commands.migrate_schemas import MigrateSchemasCommand


class TenantsConfig(AppConfig):
    name = "tenants"
    verbose_name = "Firm"

    def ready(self) -> None:
        # pgtrigger patches Django's two commands, and a system check wants this one to agree.
        MigrateSchemasCommand.autodetector = makemigrations.Command.autodetector
        autodiscover_modules("jobs", "tasks")
