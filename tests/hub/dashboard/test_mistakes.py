"""The dashboard under a hurried host, a crowd, and a hub that fails."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from anywheel_hub.web.files import FOLDER
from anywheel_plumbing.language import Phrases
from tests.hub.dashboard.test_page import button, row, scanned
from tests.rigs.browser import PHONE
from tests.rigs.processes import Hub, wait_for_seat, wait_until

UPRIGHT = {**PHONE, "viewport": {"width": 360, "height": 740}}
LONG_NAME = "Maximiliana Fernández de Córdoba"


def double_tap(control):
    """Two separate taps on one spot, with time between them for the hub to answer and the page to change."""
    expect(control).to_be_enabled()
    # All inside the page, so that a busy machine can neither stretch the gap nor move the control first.
    control.evaluate(
        """async (control) => {
            control.scrollIntoView({ block: "center", behavior: "instant" });
            const box = control.getBoundingClientRect();
            for (const pause of [300, 0]) {
                const target = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
                target.dispatchEvent(new PointerEvent("pointerup", { bubbles: true, pointerType: "touch" }));
                target.click();
                await new Promise((resume) => setTimeout(resume, pause));
            }
        }"""
    )


def commands_of(page):
    """A list that gets the name of each command that the page sends."""
    sent = []
    page.on("request", lambda request: request.post_data and sent.append(request.post_data_json["name"]))
    return sent


def test_a_double_tap_acts_once(host_of):
    host = host_of(Hub())
    for name in ("Ana", "Ben", "Cai", "Dee"):
        host.visitor(name)
    page = host.open(**UPRIGHT)
    sent, notice = commands_of(page), page.locator("#notice")

    double_tap(button(page, "Skip turn"))
    expect(page.locator(".queue li")).to_have_text(["Cai", "Dee", "Ana"])
    double_tap(button(row(page, "Cai"), "Remove"))
    expect(page.locator(".source .name")).to_have_text(["Ben", "Dee", "Ana", "Cai"])
    double_tap(button(page, "Red car: give it to Ana"))
    double_tap(button(page, "Lock"))
    wait_for_seat(host.client, name="Ana", locked=True)
    double_tap(page.get_by_label("Swap left and right"))
    button(page, "Unlock").dblclick()
    wait_for_seat(host.client, locked=False)

    page.get_by_label("New code").fill("1357")
    double_tap(button(page, "Change"))
    expect(notice).to_contain_text("The code is now 1357")
    page.get_by_label("New code").fill("2468")
    page.keyboard.type("\n\n")  # Enter twice, with no trip back to this process between them
    expect(notice).to_contain_text("The code is now 2468")

    button(page, "Enlarge").dblclick()
    expect(page.get_by_text("Scan to drive")).to_be_visible()
    page.get_by_text("Scan to drive").click()
    button(page, "Clear best laps").dblclick()
    double_tap(button(page.get_by_role("dialog"), "Clear best laps"))
    expect(notice).to_contain_text("best laps")
    once_each = [
        "skip_turn",
        "remove",
        "assign",
        "lock",
        "tune",
        "lock",
        "set_code",
        "set_code",
        "clear_laps",
    ]
    assert sent == once_each and host.info()["join"]["code"] == "2468"


def test_a_crowd_on_a_phones_screen(host_of, tmp_path):
    (tmp_path / "hub.toml").write_text("[seats]\nkeep_s = 0\n[phone]\nlost_after_s = 1")
    host = host_of(Hub("--seats", "2", "--settings", tmp_path / "hub.toml"))
    for gone in [host.visitor(f"Gone {number}") for number in range(27)]:
        gone.go_silent()
    wait_until(lambda: not any(source["status"] == "live" for source in host.info()["sources"]))
    names = [LONG_NAME, "Ben", LONG_NAME.upper()]
    for name in names:
        host.visitor(name, y=0.5)
    page = host.open(locale="es-ES", **UPRIGHT)
    expect(page.locator(".source .name")).to_have_text(names)
    expect(page.locator(".queue li").first).to_have_text(names[2])
    assert page.locator(".seat").first.bounding_box()["y"] < 600
    wait_until(lambda: scanned(page) == [host.info()["join"]["url"]], 30)  # with no scrolling
    page.set_viewport_size({"width": 320, "height": 568})
    is_cut = "each => each.scrollWidth > each.clientWidth || each.getBoundingClientRect().right > innerWidth"
    assert (
        page.locator("html, button, .name, .note, .queue li").evaluate_all(
            f"all => all.filter({is_cut}).length"
        )
        == 0
    )
    button(page, "Ver ausentes (27)").click()
    expect(page.locator(".source")).to_have_count(30)
    assert page.locator(".source .name").all_inner_texts()[:3] == names


def test_the_seats_and_the_queue_show_who_is_called_away_and_locked(host_of):
    host = host_of(Hub())
    _, ben, _ = (host.visitor(name) for name in ("Ana", "Ben", "Cai"))
    page = host.open()
    seat = page.locator(".seat")
    expect(seat).to_contain_text(re.compile(r"Called: 0:\d\d to start"))
    expect(seat).to_contain_text(host.info()["sources"][0]["short_name"])
    ben.go_silent()
    expect(page.locator(".queue li")).to_have_text(["Cai", re.compile(r"Ben\s*away")])
    button(page, "Show absent (1)").click()
    expect(row(page, "Ben")).to_contain_text("away, keeps place 1")
    button(seat, "Lock").click()
    button(row(page, "Ana"), "Remove").click()
    expect(seat.locator(".name")).to_have_text("Locked")
    button(seat, "Unlock").click()
    expect(seat.locator(".name")).to_have_text("Cai")
    expect(button(seat, "Skip turn")).to_be_disabled()  # the only one who waits is away


def test_saved_is_said_only_of_what_was_saved_and_the_banner_can_be_dismissed(host_of, tmp_path):
    settings, env = tmp_path / "hub.toml", {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    host = host_of(Hub(env=env))
    page = host.open(locale="es-ES", **UPRIGHT)
    banner, saved = page.locator("#unsaved"), page.locator("[data-card=tuning] [data-part=saved]")
    settings.write_text("curve: 2")
    for dead_zone in ("0.3", "0.4"):  # each failure is news
        page.get_by_label("Zona muerta").fill(dead_zone)
        expect(banner).to_contain_text("no se han podido guardar")
        button(banner, "Cerrar").click()  # two taps this soon after each other would be one double tap
        expect(banner).to_be_hidden()
        expect(saved).to_have_text("Sin guardar.")

    button(page, "Ampliar").tap()
    wait_until(lambda: scanned(page), 30)
    host.hub.kill()
    warning = page.locator(":fullscreen").get_by_text("nadie puede unirse")
    expect(warning).to_be_visible()
    assert not scanned(page)
    warning.click()
    expect(page.locator(":fullscreen")).to_have_count(0)

    settings.unlink()
    host_of(Hub(port=host.hub.port, env=env))
    expect(banner).to_contain_text("se han perdido los cambios")
    expect(page.get_by_label("Zona muerta")).to_have_value("0")
    expect(saved).not_to_contain_text("Guardado")


def test_a_command_that_the_page_gave_up_on_never_runs(host_of):
    host = host_of(Hub())
    page = host.open()
    expect(button(page, "Lock")).to_be_visible()
    process = psutil.Process(host.hub.process.pid)
    process.suspend()
    try:
        with page.expect_request(lambda request: request.post_data) as late:
            button(page, "Lock").click()
        expect(page.locator("#notice")).to_contain_text("has not confirmed")
    finally:
        process.resume()
    expect(page.locator("#state")).to_have_text("Connected")
    key = {"Authorization": f"Bearer {host.key}"}
    for url in (late.value.url, f"{host.origin}/dashboard/command?hub=an-earlier-run"):
        reply = page.request.post(url, data=late.value.post_data, headers=key).json()
        assert reply["refusal"]["key"] == "lapsed"
    assert not page.request.get(f"{host.origin}/dashboard/state", headers=key).json()["seat_states"][0][
        "locked"
    ]


def test_a_change_that_is_undone_before_the_page_looks_again_is_shown_undone(host_of):
    host = host_of(Hub())
    host.client.command("set_turn", timeout_s=20, seconds=90)
    page = host.open()
    turn = page.get_by_label("Turn length")
    expect(turn).to_have_value("90")

    def undo(route):
        reply = route.fetch()
        host.client.command("set_turn", timeout_s=20, seconds=90)
        route.fulfill(response=reply)

    page.route("**/command?*", undo, times=1)
    turn.fill("30")
    turn.press("Enter")
    expect(page.locator("#notice")).to_contain_text("30")
    expect(turn).to_have_value("90")


def test_a_field_keeps_a_change_that_another_overtakes_on_its_way(host_of):
    overtaken = """async () => {
        const { Field } = await import(new URL("view.js", document.querySelector("[src$='main.js']").src));
        const field = new Field(Object.assign(document.createElement("input"), { value: "30" }));
        const sending = field.send(Promise.resolve({}));
        field.show(90);
        await sending;
        field.show(30);
        return field.control.value;
    }"""
    assert host_of(Hub()).open().evaluate(overtaken) == "30"


def test_refusals_and_bad_values_are_explained_in_the_pages_language(host_of):
    host = host_of(Hub("--code", "1357"))
    host.visitor("Ana"), host.visitor("Ben")
    page = host.open(locale="es-ES")
    sent, notice = commands_of(page), page.locator("#notice")
    for label, value, advice in [
        ("Turno, en segundos", "0.01", "Un turno debe durar de 5 a 86400 segundos"),
        ("Código nuevo", "abcd", "de 4 a 12 cifras"),
        ("Turno, en segundos", "", "Un turno debe durar"),
    ]:
        page.get_by_label(label).fill(value)
        page.keyboard.press("Enter")
        expect(notice).to_contain_text(advice)
    assert sent == []
    page.get_by_label("Código nuevo").fill("1357")
    page.keyboard.press("Enter")
    expect(notice).to_have_text("El código ya era 1357, así que no ha cambiado nada.")

    def press_just_after(command, label):
        """A program's command gets to the hub first."""

        def overtake(route):
            host.client.command(command, timeout_s=20)
            route.continue_()

        page.route("**/command?*", overtake, times=1)
        button(page, label).click()

    press_just_after("skip_turn", "Pasar")
    expect(notice).to_contain_text("Coche rojo: ese turno acababa de terminar")
    wait_for_seat(host.client, name="Ben")
    press_just_after("lock", "Fijar")
    expect(notice).to_contain_text("Coche rojo: un programa, como un estudio, ha fijado su asiento")


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_refusal_has_its_phrase(language):
    phrases = Phrases(FOLDER / "dashboard", language).texts
    code = "".join(path.read_text("utf-8") for path in FOLDER.parents[1].rglob("*.py"))
    raised = {f"refusal_{key}" for key in re.findall(r'Refusal\(\s*"(\w+)"', code)}
    assert raised == {key for key in phrases if key.startswith("refusal_")}
