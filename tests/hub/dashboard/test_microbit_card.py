from anywheel_microbit.build import build_hex
from anywheel_microbit.roles import Program, Role
from tests.rigs.processes import Hub


def test_the_host_downloads_the_hex_for_a_role_and_a_group(host_of):
    host = host_of(Hub())
    page = host.open(locale="es-ES")
    card = page.locator("[data-card=microbit]")
    card.get_by_label("Grupo de radio").fill("12")
    with page.expect_download(timeout=120_000) as started:
        card.get_by_role("button", name="Descargar mando").click()
    assert started.value.suggested_filename == "anywheel-remote-group-12.hex"
    assert started.value.path().read_bytes() == build_hex(Program(Role.REMOTE, 12))
    assert page.request.get(host.origin + card.get_by_role("link").get_attribute("href")).ok

    url, key = f"{host.origin}/dashboard/microbit.hex", {"Authorization": f"Bearer {host.key}"}
    assert page.request.get(url).status == 403
    for query in ("role=pilot", "role=remote&group=256", "role=remote&group=seven"):
        assert page.request.get(f"{url}?{query}", headers=key).status == 400
