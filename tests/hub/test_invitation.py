"""The link, its QR code, the choice of adapter, and the advice when no phone comes."""

import socket

import ifaddr
import pytest
import zxingcpp
from PIL import Image

from anywheel_hub.announcer import Announcer
from anywheel_hub.console import Console
from anywheel_hub.invitation import Invitation, print_qr
from anywheel_hub.join import Join
from anywheel_hub.links.adapters import Adapter, phone_adapters
from anywheel_hub.pairing import Pairing
from anywheel_hub.phrases import say
from anywheel_hub.settings import Settings
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import Client, HubError, Sample
from tests.rigs.network import add_address, private_network
from tests.rigs.processes import Hub, wait_until

SECOND = 1_000_000_000
COMPUTERS = {
    "Windows": {
        "Hyper-V Virtual Ethernet Adapter (WSL)": "172.20.0.1",
        "TAP-Windows Adapter V9": "10.8.0.2",
        "Microsoft Wi-Fi Direct Virtual Adapter": "169.254.3.3",
        "Realtek PCIe GbE Family Controller": "10.0.0.4",
        "Intel(R) Wi-Fi 6 AX201 160MHz": "192.168.1.20",
    },
    "Linux": {"docker0": "172.17.0.1", "wg0": "10.8.0.2", "eth0": "10.0.0.4", "wlp3s0": "192.168.1.20"},
    "macOS": {"utun3": "10.8.0.2", "bridge100": "172.16.0.1", "en5": "10.0.0.4", "en0": "192.168.1.20"},
}


def join_on(adapters):
    board = Switchboard(Settings())
    return Join(adapters, 8890, Pairing(board, "482913")), board


def scan(output):
    """Reads the QR code as a camera would see it on a dark terminal."""
    lines = [line.strip() for line in output.splitlines() if "█" in line or "▀" in line]
    rows = [[255 * (char in lit) for char in line] for line in lines for lit in ("█▀", "█▄")]
    picture = Image.frombytes("L", (len(rows[0]), len(rows)), bytes(each for row in rows for each in row))
    found = zxingcpp.read_barcode(picture.resize((picture.width * 6, picture.height * 6), Image.NEAREST))
    return found and found.text


@pytest.mark.parametrize("system", COMPUTERS)
def test_wifi_comes_first_the_others_can_be_chosen_and_nothing_is_sent(monkeypatch, system):
    cards = {"lo": "127.0.0.1"} | COMPUTERS[system]
    listed = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in cards.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    monkeypatch.delattr(socket, "socket")
    join, _ = join_on(phone_adapters("0.0.0.0"))
    assert join.url == "http://192.168.1.20:8890/?code=482913"
    assert join.adapters[1].address == "10.0.0.4" and len(join.adapters) == len(COMPUTERS[system])
    join.choose("10.8.0.2")
    assert join.describe()["url"] == "http://10.8.0.2:8890/?code=482913"
    with pytest.raises(HubError, match="No adapter"):
        join.choose("192.0.2.1")


def test_with_no_default_route_the_terminal_shows_a_qr_code_that_follows_the_network():
    with private_network(), Hub("--bind", "0.0.0.0") as hub, Client(hub.address) as client:
        assert client.command("info", 10)["join"]["address"] == "127.0.0.1"
        add_address("192.0.2.7")
        wait_until(lambda: hub.output.count("█" * 30) >= 2, 30, "the QR code's lower border")
        url = client.command("info", 10)["join"]["url"]
        assert scan(hub.output) == url == f"http://192.0.2.7:{hub.port}/?code={hub.code}"


def test_a_cp1252_console_gets_a_sentence_in_place_of_a_broken_qr_code():
    written = []
    console = Console(written.append, "cp1252")
    print_qr("http://192.0.2.7/", console, Announcer(console.say, say.in_language("es"), quiet=True))
    (line,) = wait_until(lambda: written)
    console.close()
    assert "no puede dibujar el código QR" in line.decode("cp1252")


@pytest.mark.parametrize(
    ("reached", "driving", "advised"), [(False, False, 1), (True, False, 0), (False, True, 0)]
)
def test_advice_comes_once_after_30_s_unless_a_phone_came_or_somebody_drives(reached, driving, advised):
    said = []
    join, board = join_on([Adapter("wlan0", "192.0.2.7")])
    announcer = Announcer(said.append, say.in_language("en"), quiet=True)
    invitation = Invitation(join, board, announcer, lambda _: None, lambda: reached)
    board.forward(Sample("keyboard", "w", 1, keys=["up"] if driving else []), 0)
    for seconds in (100, 129):
        invitation.tick(seconds * SECOND)
    assert len(said) == 1 and not join.unreached
    for seconds in (130, 131, 500):
        invitation.tick(seconds * SECOND)
    for cause in ("firewall", "client isolation", "mobile data", "hotspot"):
        assert "\n".join(said).count(cause) == advised
    assert join.describe()["unreached"] is not reached
