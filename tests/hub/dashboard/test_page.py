"""The dashboard in Chromium, against a real hub."""

import contextlib
import csv
import io
import re
import textwrap
import tomllib

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from anywheel_hub.web.files import FOLDER
from anywheel_plumbing.language import Phrases
from anywheel_protocol import Sample
from tests.rigs.browser import PHONE
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until
from tests.rigs.rounds import LiveRounds
from tests.rigs.serial_line import SerialLine


def row(page, name):
    return page.locator(f'.source[aria-label="{name}"]')


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def scanned(page):
    return [code.text for code in zxingcpp.read_barcodes(Image.open(io.BytesIO(page.screenshot())))]


def test_sources_show_bars_figures_and_hints_in_the_pages_language(host_of, tmp_path):
    with SerialLine(tmp_path / "port") as line:
        host = host_of(Hub("--serial", line.path))
        phone = host.visitor("Ana", x=-0.5, y=0.75)
        page = host.open(locale="es-ES", **{**PHONE, "viewport": {"width": 360, "height": 740}})
        ana = row(page, "Ana")
        expect(ana.get_by_role("meter", name="Dirección")).to_have_attribute("aria-valuenow", "-0.50")
        expect(ana.get_by_role("meter", name="Acelerador")).to_have_attribute("aria-valuenow", "0.75")
        expect(ana.locator("dd")).to_have_text([re.compile(r"[1-9]\d* Hz"), re.compile(r"[1-9]\d* ms"), "0"])
        phone.send_bytes(b"not a sample")
        expect(ana.locator("[data-part=dropped]")).to_have_text("1")
        line.hold(b"5121" * 100)
        expect(row(page, "micro:bit")).to_contain_text("serial escribir números")
        phone.go_silent()
        expect(ana).to_contain_text("sin señal")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_assigning_locking_skipping_and_removing(host_of):
    host = host_of(Hub("--seats", "2"))
    phones = {name: host.visitor(name) for name in ("Ana", "Ben", "Cai", "Dee")}
    page = host.open()
    drivers, queue = page.locator(".seat .name"), page.locator(".queue li:visible")
    red, blue = page.locator(".seat").nth(0), page.locator(".seat").nth(1)
    expect(drivers).to_have_text(["Ana", "Ben"])
    expect(queue).to_have_text(["Cai", "Dee"])
    expect(red.locator(".badge")).to_have_css("background-color", "rgb(232, 72, 42)")

    button(page, "Blue car: give it to Dee").click()
    wait_for_seat(host.client, 1, name="Dee")
    button(red, "Skip turn").click()
    wait_for_seat(host.client, 0, name="Cai")
    expect(queue).to_have_text(["Ben", "Ana"])

    button(blue, "Lock").press("Enter")
    wait_for_seat(host.client, 1, locked=True)
    expect(button(page, "Blue car: give it to Ana")).to_be_disabled()
    expect(button(blue, "Unlock")).to_be_focused()
    page.keyboard.press("Space")
    wait_for_seat(host.client, 1, locked=False)

    button(row(page, "Cai"), "Remove").click()
    wait_for_seat(host.client, 0, name="Ben")
    assert phones["Cai"].receive("refused")["reason"] == "removed"
    phones["Cai"].go_silent()
    assert phones["Cai"].hello()["reason"] == "removed"
    expect(queue).to_have_text(["Ana"])
    button(row(page, "Cai"), "Let back in").click()
    phones["Cai"].hold()
    expect(queue).to_have_text(["Ana", "Cai"])


def test_tuning_steers_plots_and_saves(host_of, tmp_path):
    settings = tmp_path / "mine.toml"
    settings.write_text("# For the fair\n[phone]\ncurve = 1.0  # linear\nlost_after_s = 5\n")
    host = host_of(Hub("--settings", settings))
    host.visitor("Ana", x=0.6)
    page = host.open()
    expect(page.locator(".dot")).to_have_count(1)
    page.get_by_label("Dead zone").fill("0.19")
    page.get_by_label("Dead zone").press("ArrowRight")
    page.get_by_label("Curve", exact=True).fill("2")
    page.get_by_label("Swap left and right").check()
    wait_for_seat(host.client, steer=pytest.approx(-0.25))
    expect(page.locator(".dot")).to_have_attribute("style", "left: 80%; top: 62.5%;")
    points = [map(float, each.split(",")) for each in page.get_attribute("polyline", "points").split()]
    assert [y for x, y in points if x == pytest.approx(0.6)] == [pytest.approx(0.25)]  # y is down
    expect(page.get_by_text("Saved to the settings file.")).to_be_visible()
    tuned = {"dead_zone": 0.2, "curve": 2, "invert": True, "lost_after_s": 5}
    assert tomllib.loads(settings.read_text()) == {"phone": tuned}
    assert settings.read_text().startswith("# For the fair\n[phone]\ncurve = 2.0  # linear\n")

    page.get_by_label("Added delay").fill("200")
    page.get_by_label("Jitter").fill("30")
    wait_until(lambda: tomllib.loads(settings.read_text())["phone"].get("jitter_ms") == 30)
    assert host.info()["shaping"]["phone"]["delay_ms"] == 200

    button(page, "Defaults").click()
    wait_for_seat(host.client, steer=0.6)
    expect(page.get_by_label("Added delay")).to_have_value("0")
    page.get_by_label("Kind of source").select_option("microbit")
    expect(page.get_by_label("Dead zone")).to_have_value("0.1")
    expect(page.locator(".dot")).to_have_count(0)
    expect(page.get_by_text("Saved to the settings file.")).to_be_visible()

    settings.write_text("curve: 2")
    page.get_by_label("Dead zone").fill("0.3")
    expect(page.get_by_role("alert")).to_contain_text("mine.toml: line 1 is not valid TOML")
    assert (settings.read_text(), host.info()["shaping"]["microbit"]["dead_zone"]) == ("curve: 2", 0.3)


def test_turn_length_code_and_best_laps(host_of):
    host = host_of(Hub())
    ana, _ = host.visitor("Ana", y=1.0), host.visitor("Ben")
    page = host.open()
    expect(page.locator(".seat")).to_contain_text("Ana")
    page.get_by_label("Turn length").fill("600")
    page.keyboard.press("Enter")
    expect(page.locator(".seat")).to_contain_text(re.compile(r"9:\d\d left"))

    button(page, "Clear best laps").click()
    page.keyboard.press("Enter")  # on Cancel
    expect(page.get_by_role("dialog")).to_be_hidden()
    button(page, "Clear best laps").click()
    assert host.info()["laps_cleared"] == 0
    button(page.get_by_role("dialog"), "Clear best laps").click()
    expect(page.locator("#notice")).to_contain_text("best laps")
    assert host.info()["laps_cleared"] == 1

    page.get_by_label("New code").fill("1357")
    button(page, "Change").click()
    expect(page.locator(".code b")).to_have_text("1357")
    ana.hold(x=0.25, y=1.0)
    wait_for_seat(host.client, name="Ana", steer=0.25)
    with contextlib.closing(Phone(host.hub, "Late")) as late:
        assert late.hello()["reason"] == "wrong code"
        assert late.hello("1357")["type"] == "welcome"

    page.get_by_label("Disconnect all phones too").check()
    button(page, "Change").click()
    button(page.get_by_role("dialog"), "Change").click()
    assert ana.receive("refused")["reason"] == "unknown token"
    wait_for_seat(host.client, status="waiting")
    assert re.fullmatch(r"\d{6}", host.info()["join"]["code"])


def test_the_qr_code_follows_the_adapter_on_screen_and_on_paper(host_of, tmp_path):
    two_adapters = """
        from anywheel_hub.links import adapters
        found = [adapters.Adapter("Cable", "127.0.0.1"), adapters.Adapter("<b>Wi-Fi</b>", "127.0.0.2")]
        adapters.phone_adapters = lambda bind="": found
    """
    (tmp_path / "sitecustomize.py").write_text(textwrap.dedent(two_adapters))
    host = host_of(Hub(env={"PYTHONPATH": str(tmp_path)}))
    page = host.open()
    wait_until(lambda: scanned(page) == [host.info()["join"]["url"]], 30)
    page.get_by_label("Network adapter").select_option(label="127.0.0.2 · <b>Wi-Fi</b>")
    link = f"http://127.0.0.2:{host.hub.port}/?code={host.hub.code}"
    wait_until(lambda: scanned(page) == [link], 30)

    button(page, "Enlarge").click()
    expect(page.get_by_text("Scan to drive")).to_be_visible()
    page.get_by_text("Scan to drive").click()
    expect(page.get_by_text("Scan to drive")).to_be_hidden()
    page.evaluate("addEventListener('beforeprint', () => { document.title = 'printing' })")
    button(page, "Print").click()
    expect(page).to_have_title("printing")
    page.emulate_media(media="print")
    assert scanned(page) == [link]
    expect(page.get_by_role("button")).to_have_count(0)


def test_64_sources_keep_their_rows_and_the_page_outlasts_a_restart(host_of, tmp_path):
    env = {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    host = host_of(Hub("--seats", "4", env=env))

    def all_have_arrived():
        for number in range(64):
            host.client.send(Sample("script", str(number), 1, x=0.5, name=f"Script {number}"))
        return len(host.info()["sources"]) == 64

    wait_until(all_have_arrived, 30)
    page = host.open()
    expect(page.locator(".source")).to_have_count(64)
    expect(row(page, "Script 63")).to_have_attribute("data-status", "lost")
    last = button(row(page, "Script 63"), "Remove")
    last.hover()
    page.mouse.down()
    place = last.bounding_box()
    host.client.send(Sample("script", "late", 1, name="Ana"))  # the full hub forgets a silent one for it
    expect(row(page, "Ana")).to_be_attached()
    assert last.bounding_box() == place
    page.mouse.up()
    expect(row(page, "Script 63")).to_contain_text("removed")
    page.mouse.move(0, 0)
    expect(page.locator(".source")).to_have_count(64)

    host.hub.kill()
    expect(page.get_by_text("The hub is not answering.")).to_be_visible()
    host_of(Hub("--code", "2468", port=host.hub.port, env=env)).visitor("Ben")
    expect(page.locator(".source .name")).to_have_text(["Ben"])
    expect(page.locator(".seat .name")).to_have_text(["Ben"])
    expect(page.locator(".code b")).to_have_text("2468")


def test_every_phrase_that_the_page_names_exists():
    folder = FOLDER / "dashboard"
    english = Phrases(folder, "en").texts
    sources = "".join(path.read_text("utf-8") for path in folder.rglob("*.*") if path.suffix != ".toml")
    assert set(re.findall(r'(?:\bt\(|data-(?:text|label|placeholder)=)"(\w+)"', sources)) <= english.keys()


def test_the_host_removes_a_name_exports_the_board_calls_the_final_and_begins_a_new_day(host_of):
    host = host_of(Hub())
    with LiveRounds(host.hub, seats=2) as rounds:
        host.visitor("=Ana")
        host.visitor("Rude")
        rounds.hold()
        rounds.finish(50.5, 61.25)
        page = host.open()
        card = page.locator("[data-card=heats]")
        button(card.locator(".standing", has_text="Rude"), "Remove name").click()
        button(page.locator("#question"), "Remove name").click()
        expect(card.locator(".standing .name")).to_have_text(["=Ana", "Koala"])
        with page.expect_download() as download:
            button(card, "Export").click()
        rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
        assert [(it["name"], it["seconds"]) for it in rows] == [("'=Ana", "50.500"), ("Koala", "61.250")]
        button(card, "Call the final").click()
        expect(card).to_contain_text("The final is being called")
        button(card, "New day").click()
        button(page.locator("#question"), "New day").click()
        expect(button(card, "Export the day before")).to_be_visible()
        assert (host.info()["results"]["standings"], host.info()["round"]["final"]) == ([], False)
    assert page.request.get(f"{host.origin}/dashboard/results.csv").status == 403
