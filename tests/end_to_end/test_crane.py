"""The real crane, through a real hub."""

from tests.rigs.desktop import Desktop
from tests.rigs.processes import Phone, wait_until
from tests.rigs.simulator import Simulator

TINY = ("--headless", "--size", "96x54", "--quality", "low")


def test_a_phone_stacks_two_crates(hub):
    presses = {"mode": 0, "action": 0}
    with Phone(hub) as phone, Simulator(hub.address, *TINY, scene="crane") as scene:

        def work(what, condition, y=0.0, press=None):
            if press:
                presses[press] += 1
            phone.hold(y=y, presses=dict(presses))
            return scene.wait_for(condition, what)

        work("the phone to be heard", lambda row: row["speed_mps"] > 0, y=0.3)
        work("the trolley's mode", lambda row: row["mode"] == 1, press="mode")
        work("the rope's mode", lambda row: row["mode"] == 2, press="mode")
        work("the hook to come down", lambda row: row["can_pick"], y=-1)
        work("the crate", lambda row: row["holding"], press="action")
        work("the driving mode", lambda row: row["mode"] == 0, press="mode")
        work("the next crate", lambda row: row["below_m"] == 0.5, y=0.7)
        landed = work("the crate to land", lambda row: row["last_stack"], press="action")
        assert landed["last_stack"] == 2 and not landed["holding"]
        assert scene.stop()["picks"] == 1


def test_the_menu_gives_a_top_view_in_which_a_click_places_a_crate(hub):
    def click(x, y, button=1):
        desktop.xdotool("mousemove", x, y, "click", button)

    def choose(row):
        click(20, 60, 3)
        wait_until(lambda: desktop.picture((24, 66, 26, 96)).max() < 60, what="the menu")
        click(50, 98 + 18 * row)  # below "Main menu"
        wait_until(lambda: desktop.picture((24, 66, 26, 96)).max() > 60, what="the menu to close")

    def sees_sky():
        red, _, blue = desktop.picture((200, 1, 400, 3)).mean(axis=(0, 1))
        return blue > red + 30

    window = ("--size", "640x360", "--quality", "low")
    with Desktop() as desktop, Simulator(hub.address, *window, scene="crane", env=desktop.env) as scene:
        desktop.focus("Anywheel")
        start = scene.start
        desktop.xdotool("keydown", "y")
        scene.wait_for(lambda row: row["rope_m"] < start["rope_m"], "the rope's own key")
        desktop.xdotool("keyup", "y")
        assert sees_sky()
        click(300, 300)  # only the top view places crates

        choose(0)
        wait_until(lambda: not sees_sky(), what="the top view")
        click(276, 171)  # the crane
        click(400, 270)
        click(402, 271)  # the new crate
        scene.wait_for(lambda row: row["crates"] > start["crates"], "a new crate")
        wait_until(
            lambda: (wood := desktop.picture((398, 268, 403, 273)).mean(axis=(0, 1)))[0] > wood[2] + 50
        )

        choose(1)
        wait_until(sees_sky, what="the perspective view")
        assert scene.stop()["crates"] == start["crates"] + 1
