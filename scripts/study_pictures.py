"""Makes questionnaires.jpg and experimenter.jpg in docs/pictures: `python -m scripts.study_pictures`."""

import io
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from PIL import Image

from anywheel_study.questionnaires.page import FormPage
from anywheel_study.questionnaires.preview import EXAMPLE, load_named
from tests.end_to_end.test_study import Runner
from tests.rigs.browser import chromium, open_page
from tests.rigs.processes import Hub

PICTURES = Path(__file__).parents[1] / "docs/pictures"
STUDY = """
name = "Delay and steering"
practice = 0
questionnaire = false
questionnaires = [{ use = "nasa-tlx" }]
condition = [{ name = "No delay", device = "wheel" }, { name = "200 ms", device = "wheel" }]
task = [{ name = "lane-keeping", options = { seconds = 2 } }, { name = "cut-in" }]
"""


def picture_of(page: Any, width: int, height: int) -> Image.Image:
    page.set_viewport_size({"width": width, "height": height})
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def questionnaires(page: Any) -> Image.Image:
    sheet = Image.new("RGB", (1280, 800), "#2c3853")
    for name, left, width, places in (("nasa-tlx", 0, 890, (13, 4, 9)), (str(EXAMPLE), 900, 380, (3, 1))):
        with FormPage(load_named(name, ""), "P01", "after-condition", "en", print) as asking:
            page.goto(asking.link)
            for item, place in zip(page.locator(".item").all(), places, strict=False):
                item.locator("input").nth(place).dispatch_event("click")
            sheet.paste(picture_of(page, width, 800), (left, 0))
    return sheet


def experimenter(page: Any, folder: Path) -> Image.Image:
    """Of a rehearsal, as a car cuts in."""
    (folder / "study.toml").write_text(STUDY)
    small = ("--headless", "--size", "160x90", "--quality", "low")
    with (
        Hub() as hub,
        closing(Runner(folder, "--simulate", "--watch", "--hub", hub.address, *small)) as runner,
    ):
        page.goto(runner.says(r"experimenter's page.*: (http\S+)\s")[1])
        page.set_default_timeout(180_000)
        page.wait_for_selector("#events:has-text('start')")
        page.fill("#note", "Moved the seat forward.")
        page.keyboard.press("Enter")
        page.wait_for_selector("#events:has-text('hazard')")
        page.wait_for_timeout(1000)
        return picture_of(page, 1280, 800)


def main() -> None:
    with (
        chromium() as browser,
        open_page(browser, "about:blank") as page,
        tempfile.TemporaryDirectory() as folder,
    ):
        questionnaires(page).save(PICTURES / "questionnaires.jpg", quality=85)
        experimenter(page, Path(folder)).save(PICTURES / "experimenter.jpg", quality=85)


if __name__ == "__main__":
    main()
