"""An installation at an https address, behind its proxy."""

import pytest

from tests.installation import Installation, wait_until


@pytest.fixture
def secure(live, tmp_path):
    """More processes on the running installation's home."""
    settings = {"LEDGERLANE_HOME": str(live.home), "LEDGERLANE_URL": "https://localhost"}
    with Installation(tmp_path, **settings) as installation:
        yield installation


def test_djangos_checks_for_a_deployment_find_nothing(secure):
    assert "no issues" in secure.run("manage", "check", "--deploy", "--fail-level=WARNING")


def test_visitors_are_kept_on_tls_and_told_apart_by_the_address_that_the_proxy_saw(secure):
    secure.process = secure.spawn("web", f"--port={secure.port}")
    wait_until(lambda: secure.is_healthy() or secure.process.poll() is not None, seconds=300)

    with secure.client() as visitor:
        assert visitor.get("/").headers["Location"].startswith("https://")
        visitor.headers["X-Forwarded-Proto"] = "https"
        page = visitor.get("/accounts/login/")
        assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
        assert "Secure" in page.headers["Set-Cookie"]

        def guess(claimed, seen):
            headers = {"Authorization": "Bearer wrong", "X-Forwarded-For": f"{claimed}, {seen}"}
            return visitor.get("/api/v1/businesses/", headers=headers).status_code

        claims = iter(range(10**9))
        wait_until(lambda: any(guess(next(claims), "192.0.2.1") == 429 for _ in range(130)))
        assert guess("192.0.2.1", "192.0.2.2") == 401
