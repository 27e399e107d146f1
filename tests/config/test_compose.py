"""Compose reads the file with no engine, which is all that can be checked without one."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from config.cli import main
from config.servers.programs import Bundle, program
from tenants.jobs import Queue

ROOT = Path(__file__).parents[2]
COMPOSE = Bundle("docker-compose", "Docker Compose", ("docker-compose >=2.24",))
SECRETS = ["SECRET_KEY", "ENCRYPTION_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD"]

pytestmark = pytest.mark.simulation


def configured(folder, names):
    shutil.copy(ROOT / "compose.yaml", folder)
    (folder / ".env").write_text("".join(f"{name}=x\n" for name in names))
    return subprocess.run(
        [program("docker-compose", COMPOSE), "config", "--format=json"],
        cwd=folder,
        env={"HOME": str(folder), "DOCKER_HOST": f"unix://{folder}/no-engine"},
        capture_output=True,
        text=True,
    )


def test_each_service_runs_a_real_command_and_the_browser_queue_has_its_own_image(tmp_path):
    services = json.loads(configured(tmp_path, SECRETS).stdout)["services"].values()
    stages, images = (
        re.findall(r"^FROM .* AS (\w+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE),
        {},
    )
    for service in (each for each in services if "build" in each):
        name, *arguments = service["command"]
        given = main.get_command(None, name).make_context(name, arguments).params
        images |= dict.fromkeys(given.get("queues", ()), service["build"]["target"])
        assert service["build"]["target"] in stages
    assert images == dict.fromkeys(Queue, "app") | {Queue.BROWSER: "browser"}


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(tmp_path, missing):
    result = configured(tmp_path, set(SECRETS) - {missing})
    assert (result.returncode != 0, missing in result.stderr) == (True, True)
