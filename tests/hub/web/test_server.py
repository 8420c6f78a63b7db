"""The web server of a real hub: who gets in, what is served, and readers that misbehave."""

import contextlib
import http.client
import json
import socket
import ssl
import zipfile

import pytest
import websocket
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.web.certificate import server_context
from anywheel_hub.web.files import FOLDER
from anywheel_hub.web.guard import _is_ours
from anywheel_plumbing.language import Phrases
from anywheel_protocol import Client
from tests.rigs.network import add_address, private_network
from tests.rigs.processes import Hub, Phone, free_port, wait_for_seat, wait_until
from tests.rigs.simulator import run_anywheel


@pytest.fixture(scope="module")
def shared():
    with Hub() as hub:
        yield hub


def fetch(port, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


@contextlib.contextmanager
def connect(hub, path, **options):
    opened = websocket.create_connection(
        f"ws://127.0.0.1:{hub.port}{path}", 30, http_no_proxy=["*"], **options
    )
    try:
        yield opened
    finally:
        opened.shutdown()


def handshake(hub, path, **options):
    try:
        with connect(hub, path, **options) as opened:
            return opened.status
    except websocket.WebSocketBadStatusException as refusal:
        return refusal.status_code


def ask(phone, **message):
    phone.send(json.dumps({"v": 1, **message}))
    return json.loads(phone.recv())


def test_files_have_fixed_types_and_a_strict_policy(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import mimetypes\nmimetypes.add_type('text/plain', '.js')\n")
    with Hub(env={"PYTHONPATH": str(tmp_path)}) as hub:
        status, headers, _ = fetch(hub.port, "/static/phrases.js")
    assert (status, headers.get_content_type()) == (200, "text/javascript")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "path", ["/static/../server.py", "/static/%2e%2e/server.py", "/static/", "/anywheel.apk"]
)
def test_nothing_else_is_served(shared, path):
    assert fetch(shared.port, path)[0] == 404


def test_the_page_does_not_give_the_code_away(shared):
    for path in ("/", "/offers.json"):
        status, _, body = fetch(shared.port, path)
        assert status == 200 and shared.code.encode() not in body


@pytest.mark.parametrize("host", ["elsewhere.example", "127.0.0.1.elsewhere.example", "localhost@x.example"])
def test_a_forged_host_gets_nothing(shared, host):
    assert fetch(shared.port, "/", Host=host)[0] == 403
    for path in ("/phone", "/stream"):
        assert handshake(shared, path, host=host, origin=f"http://{host}") == 403


@given(st.text())
def test_no_host_header_breaks_the_guard_or_passes_as_a_name(text):
    assert not _is_ours(f"{text}.example", {"localhost"})


@pytest.mark.parametrize(
    ("origin", "stream"),
    [
        ("http://elsewhere.example", 403),
        ("http://localhost.elsewhere.example", 403),
        ("http://192.0.2.7:8890", 403),
        ("http://localhost:5173", 101),
        ("file://", 101),
    ],
)
def test_another_origin_never_drives_and_reads_only_if_local(shared, origin, stream):
    hello = json.dumps({"v": 1, "type": "hello", "code": shared.code, "id": "a"})
    assert handshake(shared, "/phone", origin=origin) == 403
    assert fetch(shared.port, "/phone", hello, Origin=origin)[0] == 403
    assert handshake(shared, "/stream", origin=origin) == stream


@pytest.mark.parametrize(("is_open", "status"), [("false", 403), ("true", 101)])
def test_the_stream_is_for_this_machine_unless_opened(tmp_path, is_open, status):
    (tmp_path / "hub.toml").write_text(f"[network]\nopen_web_stream = {is_open}\n")
    with private_network(), Hub("--settings", tmp_path / "hub.toml") as hub, socket.socket() as visitor:
        add_address("192.0.2.7")
        visitor.bind(("192.0.2.7", 0))
        visitor.connect(("127.0.0.1", hub.port))
        assert handshake(hub, "/stream", socket=visitor) == status


def test_pages_with_no_origin_can_be_kept_from_the_stream(tmp_path):
    (tmp_path / "hub.toml").write_text("[network]\nstream_to_files = false\n")
    with Hub("--settings", tmp_path / "hub.toml") as hub:
        assert handshake(hub, "/stream", origin="null") == 403
        assert handshake(hub, "/stream", origin="http://localhost:5173") == 101


def test_only_the_right_code_and_token_get_a_seat_and_the_stream_keeps_them_secret(hub, client):
    with connect(hub, "/phone") as phone, connect(hub, "/stream") as stream:
        assert ask(phone, type="hello", code="0", id="mine")["reason"] == "wrong code"
        assert ask(phone, type="sample", token="guess", seq=1, x=1, y=1)["reason"] == "unknown token"
        phone.send(json.dumps({"v": 1, "type": "sample", "seq": 1, "x": 1, "y": 1}))
        wait_until(lambda: client.command("info", timeout_s=10)["dropped"] == 3)
        assert client.command("info", timeout_s=10)["sources"] == []

        token = ask(phone, type="hello", code=hub.code, id="mine", name="\x1b[2J<b>x</b>")["token"]
        phone.send(f'{{"v": 1, "type": "sample", "token": "{token}", "seq": 9, "x": NaN, "y": 1}}')
        phone.send(json.dumps({"v": 1, "type": "sample", "token": token, "seq": 1, "x": 0.5, "y": 0.8}))
        text = wait_until(lambda: '"live"' in (text := stream.recv()) and text)
        seat = json.loads(text)["seats"][0]
        assert (seat["steer"], seat["sample_seq"], seat["name"]) == (0.5, 1, "?[2J<b>x</b>")
        assert token not in text and "mine" not in text
        wait_until(lambda: json.loads(phone.recv())["seat"] == 0)
    wait_for_seat(client, steer=0, throttle=0)


def test_the_stream_takes_no_orders(shared):
    with connect(shared, "/stream") as stream, Client(shared.address) as client:
        stream.send(json.dumps({"v": 1, "type": "sample", "kind": "script", "id": "s", "seq": 1, "y": 1}))
        wait_until(lambda: stream.recv() == "", what="the hub to close it")
        assert client.command("info", timeout_s=10)["sources"] == []


def test_a_reader_that_stalls_holds_nobody_up_and_gets_no_long_backlog(hub, client):
    client.command("tune", timeout_s=10, kind="phone", lost_after_s=10)
    small = [(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)]
    with connect(hub, "/stream", sockopt=small) as stalled, Phone(hub) as phone:
        for _ in range(1000):
            phone.send(y=1)
            assert client.wait_for("phone:1", phone.seq, 10)
        backlog = 0
        while json.loads(stalled.recv())["seats"][0]["sample_seq"] < phone.seq:
            backlog += 1
        assert backlog < 500
        assert hub.stop() == 0
    assert "Traceback" not in hub.output


@pytest.mark.parametrize("messages", [["x" * 5000], ["{}"] * 50_000], ids=["too long", "a flood"])
def test_a_phone_that_sends_too_much_is_cut_off(shared, messages):
    with (
        connect(shared, "/phone") as phone,
        contextlib.suppress(ConnectionError, websocket.WebSocketException),
    ):
        phone.sock.sendall(websocket.ABNF.create_frame(messages[0], 1).format() * len(messages))
        assert phone.recv() == ""
    with socket.create_connection(("127.0.0.1", shared.port)) as junk:
        junk.sendall(b"\x16\x03\x01 not HTTP\r\n\r\n")
        assert b"400" in junk.recv(100)
    assert fetch(shared.port, "/")[0] == 200
    assert "Traceback" not in shared.output


def test_the_certificate_is_made_on_demand_and_kept(tmp_path):
    seen = []
    for _ in range(2):
        with Hub(env={"ANYWHEEL_CONFIG_DIR": str(tmp_path)}) as hub:
            assert (tmp_path / "hub-certificate.pem").exists() == bool(seen)
            seen.append(ssl.get_server_certificate(("127.0.0.1", hub.port + 3), timeout=30))
    assert seen[0] == seen[1]


def test_a_damaged_certificate_is_replaced_and_an_unwritable_folder_does_no_harm(tmp_path):
    path = tmp_path / "certificate.pem"
    path.write_text("-----BEGIN CERTIFICATE-----\nhalf")
    server_context(path, ["192.0.2.7"])
    assert "PRIVATE KEY" in path.read_text()
    assert isinstance(server_context(path / "under a file.pem", []), ssl.SSLContext)


def test_an_apk_is_offered(tmp_path):
    apk = tmp_path / "my app.apk"
    with zipfile.ZipFile(apk, "w") as archive:
        archive.writestr("AndroidManifest.xml", "")
    with Hub("--apk", apk) as hub:
        _, headers, body = fetch(hub.port, json.loads(fetch(hub.port, "/offers.json")[2])["apk"])
    assert body == apk.read_bytes()
    assert headers["Content-Type"] == "application/vnd.android.package-archive"


@pytest.mark.parametrize(
    ("name", "words"), [("gone.apk", "There is no file"), ("a.txt", "not an Android app")]
)
def test_a_bad_apk_is_explained(tmp_path, name, words):
    (tmp_path / "a.txt").write_text("hello")
    result = run_anywheel(tmp_path, "hub", "--bind", "127.0.0.1", "--port", free_port(), "--apk", name)
    assert result.returncode == 2 and words in result.stderr and "Traceback" not in result.stderr


def test_a_web_port_in_use_is_explained(tmp_path):
    port = free_port()
    with socket.create_server(("127.0.0.1", port + 3)):
        result = run_anywheel(tmp_path, "hub", "--bind", "127.0.0.1", "--port", port)
    assert result.returncode == 2 and f"Port {port + 3} is in use" in result.stderr


@pytest.mark.parametrize("page", ["controller", "dashboard", "lesson"])
def test_a_page_gets_its_phrases_as_json(shared, page):
    status, headers, body = fetch(shared.port, f"/static/{page}/es.json")
    assert (status, headers.get_content_type()) == (200, "application/json")
    assert json.loads(body) == Phrases(FOLDER / page, "es").texts != Phrases(FOLDER / page, "en").texts
    assert fetch(shared.port, f"/static/{page}/fr.json")[0] == 404
