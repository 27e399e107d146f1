"""The `ledgerlane` command."""

from importlib import import_module
from pkgutil import iter_modules

import click


class Commands(click.Group):
    """Each module here holds the command of its name, and is imported only when that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(each.name for each in iter_modules(__path__) if not each.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.ClickException:
            raise
        except Exception as error:
            from tenants.outages import outage_behind

            if outage := outage_behind(error):
                raise click.ClickException(f"{outage.value} {error.__cause__ or error}") from error
            raise


@click.group(cls=Commands)
@click.version_option(package_name="ledgerlane")
def main() -> None:
    """Accounts payable for accounting firms."""
