from ipaddress import ip_address

import pytest

from tenants.addresses import AddressRefused, check_url, guarded_client, is_allowed
from tests.services import serving


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fc00::1",
        "fe80::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_private_addresses_are_not_allowed(address):
    assert not is_allowed(ip_address(address))


def test_public_addresses_and_the_operators_networks_are_allowed(settings):
    settings.ALLOWED_NETWORKS = ["10.1.0.0/16"]
    assert is_allowed(ip_address("8.8.8.8"))
    assert is_allowed(ip_address("10.1.2.3"))
    assert not is_allowed(ip_address("10.2.2.3"))


@pytest.mark.parametrize("url", ["http://localhost", "http://2130706433", "http://[::1]:8069"])
def test_a_refusal_says_how_to_allow_the_address(url):
    with pytest.raises(AddressRefused, match="LEDGERLANE_ALLOWED_NETWORKS"):
        check_url(url)


def test_a_redirect_to_an_address_that_is_not_allowed_is_not_followed(settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    reached = []
    with (
        serving(lambda *_: reached.append(1) or (200, {}, b""), host="127.0.0.2") as inner,
        serving(lambda *_: (302, {"Location": inner}, b"")) as outer,
        guarded_client(follow_redirects=True) as client,
        pytest.raises(AddressRefused, match=r"127\.0\.0\.2"),
    ):
        client.get(outer)
    assert not reached
