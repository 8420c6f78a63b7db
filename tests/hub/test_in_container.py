"""`--in-container` and `--advertise`. The image itself is `python -m checks.container`."""

import http.client
import ssl

import pytest
from cryptography import x509
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.links.adapters import advertised_adapter
from anywheel_hub.web.certificate import server_context
from anywheel_protocol import Address, Client, UserError
from tests.rigs.network import private_network, two_machines
from tests.rigs.processes import Hub, wait_for_seat, wait_until
from tests.rigs.simulator import run_anywheel


def status(host, port, path, name=None):
    connection = http.client.HTTPConnection(host, port, timeout=30)
    connection.request("GET", path, headers={"Host": name} if name else {})
    with connection.getresponse() as response:
        return response.status


@pytest.fixture(scope="module")
def contained():
    """Tests run on the host's side."""
    options = ("--bind", "", "--in-container", "--advertise", "Lab-PC.school.example")
    with two_machines() as (inside, host), inside.entered(), Hub(*options) as hub, host.entered():
        yield hub, inside.address


def test_the_host_needs_no_key_and_the_qr_code_has_its_name(contained, tmp_path, monkeypatch):
    hub, address = contained
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))
    with Client(Address(address, hub.port)) as client:
        wait_for_seat(client)
        url = client.command("info", 10)["join"]["url"]
    assert url == f"http://lab-pc.school.example:{hub.port}/?code={hub.code}"
    wait_until(lambda: "take no key" in hub.output)
    assert address not in hub.output and f"127.0.0.1:{hub.port + 4}/dashboard#key=" in hub.output


def test_pages_open_under_the_advertised_name_and_no_other(contained):
    hub, address = contained
    assert status(address, hub.port, "/", "lab-pc.school.example") == 200
    assert status(address, hub.port, "/", "other.example") == 403


def test_the_port_and_not_the_callers_address_says_who_is_the_host(contained):
    hub, address = contained
    assert [status(address, hub.port + offset, "/lesson/live") for offset in (0, 4)] == [403, 200]
    assert status(address, hub.port, "/stream") == 403


def test_the_health_check_tells_a_hub_from_none(contained, tmp_path):
    hub, address = contained
    assert run_anywheel(tmp_path, "health", "--hub", f"{address}:{hub.port}").returncode == 0
    with private_network():
        assert run_anywheel(tmp_path, "health").returncode == 1


def test_a_new_advertised_address_gets_a_new_certificate(tmp_path):
    path = tmp_path / "certificate.pem"
    server_context(path, ["192.0.2.7"], "192.0.2.7")
    assert isinstance(server_context(path, ["lab.example"], "lab.example"), ssl.SSLContext)
    extensions = x509.load_pem_x509_certificate(path.read_bytes()).extensions
    assert (
        x509.DNSName("lab.example") in extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    )


@pytest.mark.parametrize(
    "text", ["http://lab", "lab:8890", "0.0.0.0", "192.168.1.300", "10.0.0.2 172.17.0.1"]
)
def test_what_phones_cannot_reach_is_refused(text):
    with pytest.raises(UserError, match="one IPv4 address or name"):
        advertised_adapter(text)


@given(st.text("aZ09.-:/ <é\n", max_size=12))
def test_whatever_is_advertised_is_an_address(text):
    try:
        host = advertised_adapter(text).address
    except UserError:
        return
    assert Address.parse(host).host == host
