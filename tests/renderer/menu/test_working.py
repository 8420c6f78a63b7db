"""The menu worked through the hub's real rules, and laid out on a real GL context."""

from itertools import combinations

import pytest

from anywheel_plumbing.language import LANGUAGES, use_language
from anywheel_protocol import Reading, SeatState
from anywheel_protocol.reading import Follower
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.scenes.menu import cards
from anywheel_renderer.scenes.menu.choices import GAMES
from anywheel_renderer.scenes.menu.controllers import Controllers
from anywheel_renderer.scenes.menu.pictures import Pictures
from anywheel_renderer.scenes.menu.rows import Rows
from anywheel_renderer.scenes.menu.tiles import START
from tests.rigs.bench import Bench
from tests.rigs.processes import wait_until

MICROBIT = {"left": b"-900,0\n", "right": b"900,0\n", "B": b"0,1\n", "A": b"0,-1\n"}


class Room:
    """A menu, and the hub that it hears."""

    def __init__(self, menu, seats=1):
        self.menu, self.bench, self._follower = menu, Bench(seats), Follower()
        self.run(lambda: None)

    def run(self, *senders):
        bench = self.bench
        bench.run(0.2, *senders)
        self._follower.update(bench.board.snapshot(bench.now_ns), bench.now_ns, bench.now_ns)
        self.menu.receive(self._follower.read(bench.now_ns), {})

    def microbit(self, *moves):
        for line in (each for move in moves for each in (MICROBIT[move], b"0,0\n")):
            self.run(lambda line=line: self.bench.serial(line))

    def phone(self, name, *sticks, others=()):
        for x, y in (each for stick in sticks for each in ((0, 0), stick)):
            self.run(
                lambda x=x, y=y: self.bench.phone(name, x=x, y=y),
                lambda: [self.bench.phone(other) for other in others],
            )

    def settle(self):
        wait_until(lambda: self.menu.receive(Reading(), {}) or not self.menu.loading, 60)


def test_the_throttle_starts_a_drive_at_once(open_menu):
    room = Room(open_menu())
    room.microbit("B")
    assert room.menu.stats() == {"next_scene": START}


def test_tilt_a_and_b_set_a_game_up_and_cannot_quit(open_menu, setup):
    room = Room(open_menu())
    room.microbit(*["right"] * 4, "B", "B", "right", "right", "B", "A", *["right"] * 20)
    assert (setup.players, room.menu.navigation.path) == (3, ["settings"])
    room.microbit("A", "B")
    assert room.menu.finished and setup.spec().seats == 3


def test_a_held_throttle_starts_from_anywhere_and_a_board_lying_askew_comes_to_rest():
    def seat(button, **presses):
        return [SeatState(status="live", held=[button], presses=presses)]

    controllers = Controllers()
    assert [controllers.moves(seat("up"), time_s) for time_s in (0, 9)] == [
        [],
        [],
    ]  # held since the last scene
    assert controllers.start_share == 0
    assert controllers.moves(seat("up", up=1), 10) + controllers.moves(seat("up"), 11.3) == ["choose"]
    assert controllers.start_share == 1
    controllers.moves(seat("right", right=1), 20)
    repeats = [tenth for tenth in range(201, 400) if controllers.moves(seat("right"), tenth / 10)]
    assert len(repeats) > 5 and max(repeats) <= 240


RIGHT, GO, BRAKE = (1, 0), (0, 1), (0, -1)


def test_a_lone_phone_works_the_menu_even_after_it_has_asked_for_more_players(open_menu, setup):
    room = Room(open_menu())
    room.phone("Ana", *[RIGHT] * 4, GO, GO, RIGHT, GO, BRAKE, BRAKE, GO)
    assert room.menu.finished and setup.players == 2


@pytest.mark.parametrize("crowd", ["remembered", "chosen by the host", "another phone"])
def test_a_visitors_phone_cannot_work_the_hosts_menu(open_menu, setup, crowd):
    if crowd == "remembered":
        setup.choose("game", "open-day")
    room = Room(open_menu(), seats=2)
    if crowd == "chosen by the host":
        room.menu.click(["players", "players", "=2"])
        room.menu.click(["game"])
    path = list(room.menu.navigation.path)
    room.phone("Ana", GO, RIGHT, GO, others=["Ben"] if crowd == "another phone" else [])
    assert room.bench.seat().presses["up"] == 2
    assert room.menu.navigation.path == path and not room.menu.starting


def test_a_file_that_is_no_map_or_no_car_is_explained_and_not_remembered(open_menu, setup, tmp_path):
    room = Room(open_menu())
    for name, words in (("holiday.png", "not a map"), ("gone.osm", "gone.osm"), ("car.toml", "car.toml")):
        if name != "gone.osm":
            (tmp_path / name).write_bytes(b"no")
        room.menu.drop(tmp_path / name)
        room.menu.press("enter")
        room.settle()
        assert words in room.menu.hook.trouble and not room.menu.finished
        assert (setup["world"], setup["car"], setup.memory.maps) == ("sprint", "sport", [])


def paths(tiles, parent=()):
    for tile in tiles:
        if tile.row:
            yield (*parent, tile.key)
            yield from paths(tile.row, (*parent, tile.key))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("size", [(960, 540), (1920, 1080), (1024, 768)])
def test_no_tile_covers_another_or_leaves_the_screen_and_no_word_is_cut(
    open_menu, setup, gpu, language, size
):
    use_language(language)
    setup.choose("players", 8)
    menu, hud, written = open_menu(), Hud(gpu), set()
    rows = Rows(Pictures(gpu))
    hud.text = lambda x, y, text, *_: written.add(text)
    hud.picture = hud.panel = lambda *_, **__: None
    hud.begin(size, cards.POINTS)
    for game in GAMES[:6]:
        setup.choose("game", game)
        for path in paths(menu.navigation.rows()[0].tiles):
            menu.navigation.path = list(path)
            assert rows.draw(hud, menu.navigation.rows(), path, 0) > 290  # below the QR code
            boxes = rows.boxes.values()
            assert all(box.x >= 0 and box.x + box.width <= hud.width for box in boxes)
            for a, b in combinations(boxes, 2):
                apart = max(
                    a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height
                )
                assert apart > 0, path
    assert len(written) > 50 and not [text for text in written if "\u2026" in text]
