from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg

from config.servers.ports import free_port
from tests.installation import Installation, wait_until


def follow(installation, link):
    address = urlsplit(link)
    with installation.client(host=address.hostname) as browser:
        assert browser.get(address.path).status_code == 302
        return browser.get("/", follow_redirects=True)


def test_a_firm_added_from_the_command_line_is_listed_and_served_at_once(live):
    link = live.run("firm", "add", "hay-co", "--name=Hay & Co", "--owner=ann@hay.example")
    assert link.startswith(f"http://hay-co.localhost:{live.port}/")
    assert "ann@hay.example" in follow(live, link).text
    assert "hay-co\tHay & Co\thay-co.localhost" in live.run("firm", "list").splitlines()


def test_the_operator_gets_a_link_to_the_list_of_firms(live):
    assert "My firm" in follow(live, live.sign_in_link("--operator")).text


def test_a_token_for_a_stranger_is_refused(live):
    refusal = "Error: This firm has no active member eve@example.com."
    assert live.attempt("token", "eve@example.com") == (1, "", refusal)


def test_a_service_with_no_servers_says_what_to_set(tmp_path):
    code, _, errors = Installation(tmp_path).attempt("worker")
    assert code == 1
    assert errors.startswith("Error: Set DATABASE_URL and REDIS_URL")


def test_a_database_that_is_away_is_named_without_its_password(servers, tmp_path):
    away = f"postgresql://books:hunter2@127.0.0.1:{free_port()}/books"
    installation = Installation(tmp_path, DATABASE_URL=away, REDIS_URL=servers.redis_url)
    code, _, errors = installation.attempt("up", f"--port={installation.port}")
    assert code == 1
    assert errors.startswith("Error: PostgreSQL does not answer. Check DATABASE_URL.")
    assert "hunter2" not in errors


def test_the_services_run_apart_or_together_on_servers_that_the_environment_names(
    servers, tmp_path
):
    with psycopg.connect(servers.database_url, autocommit=True) as database:
        database.execute("CREATE DATABASE apart")
    apart = Installation(
        tmp_path,
        DATABASE_URL=urlsplit(servers.database_url)._replace(path="/apart").geturl(),
        REDIS_URL=urlsplit(servers.redis_url)._replace(path="/9").geturl(),
        SECRET_KEY="the same for all of them",
        ENCRYPTION_KEY="and so is this",
    )
    apart.run("migrate")
    apart.run("firm", "add", "hay", "--name=Hay", "--owner=ann@hay.example", "--host=localhost")
    with ExitStack() as stack:
        services = []
        for command in (["web", f"--port={apart.port}"], ["worker"], ["scheduler"]):
            services.append(stack.enter_context(apart.spawn(*command)))
            stack.callback(services[-1].terminate)
        wait_until(apart.is_healthy)
        assert apart.api.get("businesses/").status_code == 200
    assert [service.returncode for service in services] == [0, 0, 0]
    with apart:
        apart.start()
        assert apart.api.get("businesses/").status_code == 200
    assert not (apart.home / "postgres").exists()


def test_a_name_that_is_too_long_is_refused_before_anything_starts(tmp_path):
    installation = Installation(tmp_path)
    code, _, errors = installation.attempt("token", "--name", "x" * 101)
    assert code == 2
    assert errors.endswith("A name has from 1 to 100 characters.")
    assert not installation.home.exists()
