"""Only the host controls the dashboard, and no page can harm the hub."""

import contextlib
import http.client
import http.server
import json
import re
import socket
import sys
import threading

from playwright.sync_api import expect

from anywheel_hub.host_key import host_key
from tests.rigs.processes import Hub, wait_for_seat, wait_until

CLEAR_LAPS = json.dumps({"v": 1, "type": "command", "id": 1, "name": "clear_laps"})


def status(host, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", host.hub.port, timeout=30)) as connection:
        connection.request("POST" if body else "GET", f"/dashboard/{path}", body, headers)
        return connection.getresponse().status


def test_a_missing_or_wrong_key_and_a_forged_host_get_nothing(host_of):
    host = host_of(Hub())
    wait_until(lambda: host.link in host.hub.output, what="the printed link")
    right = f"Bearer {host.key}"
    refused = [
        {},
        *({"Authorization": f"Bearer {key}"} for key in ("", "0" * 32, host.key[:-1], host.hub.code, "ñ")),
        {"Authorization": right, "Host": f"elsewhere.example:{host.hub.port}"},
        {"Authorization": right, "Origin": "http://elsewhere.example"},
        {"Authorization": right, "Origin": "null"},
    ]
    for headers in refused:
        for path, body in (("state", None), ("qr.svg", None), ("command", CLEAR_LAPS)):
            assert status(host, path, body, **headers) == 403, (path, headers)
    for body in ("{", "[]", '{"type": "command"}', "[" * 3000, b"\xff"):
        assert status(host, "command", body, Authorization=right) == 400
    assert status(host, "command", " " * 5000 + CLEAR_LAPS, Authorization=right) == 413
    assert host.info()["laps_cleared"] == 0
    assert status(host, "command", CLEAR_LAPS, Authorization=right) == 200
    assert host.info()["laps_cleared"] == 1

    for link in (f"{host.origin}/dashboard", f"{host.origin}/dashboard#key={'0' * 32}"):
        page = host.open(link)
        expect(page.get_by_text("This page is for the host")).to_be_visible()
        expect(page.get_by_role("button")).to_have_count(0)
    page.goto(host.link)
    expect(page.locator(".code b")).to_have_text(host.hub.code)
    assert host.key not in page.url
    page.reload()
    expect(page.locator(".code b")).to_have_text(host.hub.code)


class Elsewhere(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<title>Another site</title>")


def test_a_page_from_another_origin_gets_no_control_even_with_the_key(host_of):
    host = host_of(Hub())
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Elsewhere) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = host.open(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    outcomes = page.evaluate(
        """([url, key, body]) => Promise.all(["cors", "no-cors"].map((mode) =>
            fetch(url, {method: "POST", mode, body, headers: {Authorization: `Bearer ${key}`}})
                .then((response) => response.type, () => "blocked")))""",
        [f"{host.origin}/dashboard/command", host.key, CLEAR_LAPS],
    )
    assert outcomes[0] == "blocked" and outcomes[1] in ("opaque", "blocked")
    assert host.info()["laps_cleared"] == 0


def test_names_show_as_text(host_of):
    host = host_of(Hub())
    for name in ("<b>x</b>", "<img src=x onerror=fail()>", "\x1b[31mred\x07"):
        host.visitor(name)
    page = host.open()
    expect(page.locator(".source .name")).to_have_text(
        ["<b>x</b>", "<img src=x onerror=fail()>", re.compile("red")]
    )
    expect(page.locator(".seat .name")).to_have_text("<b>x</b>")
    expect(page.locator(".queue li").first).to_have_text("<img src=x onerror=fail()>")
    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator("#notice")).to_contain_text("<b>x</b> is out")
    assert page.locator(":is(.source, .seat, .queue, #notice) :is(b, img)").count() == 0
    assert not {"\x1b", "\x07"} & set(page.content() + host.hub.output)


def test_a_page_that_stops_reading_holds_up_nobody(host_of):
    host = host_of(Hub())
    phone = host.visitor("Ana")
    request = f"GET /dashboard/state HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {host.key}\r\n\r\n"
    assert status(host, "state", Authorization=f"Bearer {host.key}") == 200
    with socket.socket() as stuck:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stuck.connect(("127.0.0.1", host.hub.port))
        stuck.settimeout(1)
        with contextlib.suppress(OSError):  # the hub may stop reading it, or hang up
            stuck.sendall(request.encode() * 3000)
        for steer in (0.25, 0.5, 0.75):
            phone.hold(x=steer)
            wait_for_seat(host.client, steer=steer)
        assert status(host, "state", Authorization=f"Bearer {host.key}") == 200
        assert host.hub.stop() == 0


def test_the_key_is_kept_privately_and_replaced_when_damaged(tmp_path):
    key = host_key(tmp_path)
    kept = tmp_path / "host_key.toml"
    assert host_key(tmp_path) == key != host_key(tmp_path / "other")
    assert sys.platform == "win32" or kept.stat().st_mode & 0o077 == 0
    for damaged in ("", "version = 1\nkey = ''", "version = 1\nkey = '1234'", "\0"):
        kept.write_text(damaged)
        assert len(host_key(tmp_path)) == 32
    assert len(host_key(kept / "not a folder")) == 32


def test_the_dashboard_works_over_https(host_of):
    host = host_of(Hub())
    page = host.open(f"https://127.0.0.1:{host.hub.port + 3}/dashboard#key={host.key}")
    page.get_by_role("button", name="Lock").click()
    wait_for_seat(host.client, locked=True)
