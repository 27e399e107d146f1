"""The embedded Redis. It saves nothing, because PostgreSQL holds the truth."""

from dataclasses import dataclass, field

import redis

from config.home import Home
from config.servers.ports import LOOPBACK, free_port
from config.servers.programs import program
from config.servers.supervisor import Service


@dataclass(frozen=True)
class Redis:
    home: Home
    port: int = field(default_factory=free_port)

    @property
    def url(self) -> str:
        return f"redis://:{self.home.secret('redis')}@{LOOPBACK}:{self.port}/0"

    def service(self) -> Service:
        # In a file, since any user can read a command line.
        settings = self.home.folder("run") / "redis.conf"
        settings.write_text(
            f"bind {LOOPBACK}\nport {self.port}\nrequirepass {self.home.secret('redis')}\n"
            'save ""\nloglevel warning\nlocale-collate C\n'
        )
        return Service(
            name="Redis",
            command=[program("redis-server"), str(settings)],
            is_ready=self._answers,
            log=self.home.folder("logs") / "redis.log",
            options={"cwd": settings.parent},
        )

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
