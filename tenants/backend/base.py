"""django-tenants' database backend, with the current firm kept by the task, not the connection.

Channels runs every socket's queries on one thread, so they share a connection. A firm remembered
there would leak from one socket to the next.
"""

from contextvars import Context, ContextVar
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from django_tenants.postgresql_backend import base

PUBLIC = base.FakeTenant("public")
_current: ContextVar[Any] = ContextVar("firm", default=PUBLIC)
# PostgreSQL keeps up to 2.5 MB for each firm that a connection has served, until it is closed.
MOST_FIRMS_A_CONNECTION = 50
_served: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()


def entered_schema() -> str:
    return str(_current.get().schema_name)


class DatabaseWrapper(base.DatabaseWrapper):  # type: ignore[misc]
    search_path_set_schemas: list[str] | None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # The base class resets the firm, which opening a connection must not do to its caller.
        Context().run(super().__init__, *args, **kwargs)

    @property
    def tenant(self) -> Any:
        return _current.get()

    @tenant.setter
    def tenant(self, tenant: Any) -> None:
        _current.set(tenant)

    @property
    def schema_name(self) -> str:
        return entered_schema()

    @schema_name.setter
    def schema_name(self, name: str) -> None:
        """It follows from `tenant`, which the base class always sets with it."""

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """After PostgreSQL restarts, the pool's own check would pause at each dead connection."""
        connection = super().get_new_connection(conn_params)
        if not self.pool:
            return connection
        try:
            self.pool.check_connection(connection)
        except psycopg.OperationalError:
            self.pool.drain()
            self.pool.putconn(connection)
            return super().get_new_connection(conn_params)
        return connection

    def _handle_search_path(self, cursor: Any = None) -> None:
        if self.search_path_set_schemas and self.search_path_set_schemas[0] != self.schema_name:
            self.search_path_set_schemas = None
        super()._handle_search_path(cursor)
        _served.setdefault(self.connection, set()).add(self.schema_name)

    def _close(self) -> None:
        served = _served.get(self.connection, ()) if self.connection else ()
        if self.pool and len(served) > MOST_FIRMS_A_CONNECTION:
            _served.clear()
            self.pool.drain()  # The pool's connections take turns, so the rest are as full.
        super()._close()
