"""The menu's choices on the dashboard, with the real menu behind the hub."""

import json
import subprocess

from playwright.sync_api import expect

from tests.rigs.availability import require_opengl
from tests.rigs.menu import shows
from tests.rigs.processes import ANYWHEEL, Hub, isolated_env, wait_until


def test_the_host_sets_a_game_up_starts_it_and_returns_to_the_menu(host_of, tmp_path):
    require_opengl()
    (tmp_path / "menu.json").write_text('{"version": 1, "choices": {"world": "sprint"}}')
    host = host_of(Hub())
    phones = [host.visitor(name) for name in ("Ana", "Ben", "Cleo")]
    page = host.open(locale="es-ES")
    card = page.locator('[data-card="setup"]')
    command = [*ANYWHEEL, "menu", f"--hub={host.hub.address}", "--headless", "--size=96x54"]
    with subprocess.Popen(command, env=isolated_env(tmp_path)) as menu:
        try:
            card.get_by_label("Juego").select_option(label="Por turnos")
            card.get_by_label("Jugadores").select_option("3")
            card.get_by_label("Jugador 2").select_option(label="Compacto")
            card.get_by_label("Duración del turno").select_option(label="2:00")
            wait_until(lambda: host.info()["turn_s"] == 120, 30)
            names = {phone.name for phone in phones}
            wait_until(lambda: {seat.name for seat in host.client.latest().seats} == names, 30, "three seats")
            card.get_by_role("button", name="Empezar").click()
            expect(card).to_contain_text("En pantalla: Por turnos", timeout=60_000)
            card.get_by_role("button", name="Mostrar el menú").click()
            page.locator("#question").get_by_role("button", name="Mostrar el menú").click()
            wait_until(lambda: shows(host.client, "the menu"), 60)
        finally:
            menu.terminate()
    remembered = json.loads((tmp_path / "menu.json").read_text())["choices"]
    assert remembered == {"world": "sprint", "game": "open-day", "players": 3, "car_1": "hatch"}
