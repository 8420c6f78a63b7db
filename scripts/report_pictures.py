"""Makes report.jpg and factors.jpg in docs/pictures: `python -m scripts.report_pictures FOLDER`.

The folder is what `python -m checks.studies --keep FOLDER` left.
"""

import sys
from pathlib import Path

from tests.rigs.browser import chromium, open_page

PICTURES = Path(__file__).parents[1] / "docs/pictures"


def main(folder: Path) -> None:
    size = {"width": 1040, "height": 1000}
    with chromium() as browser:
        with open_page(browser, (folder / "three-delays/report.html").as_uri(), viewport=size) as page:
            first = page.locator("article").first.bounding_box()
            top = {"x": 0, "y": 0, "width": size["width"], "height": first["y"] + first["height"] + 10}
            page.screenshot(path=PICTURES / "report.jpg", quality=85, clip=top, full_page=True)
        with open_page(browser, (folder / "pedestrian-in-fog/report.html").as_uri(), viewport=size) as page:
            page.add_style_tag(content="article { padding: 0 1rem 1rem }")
            page.locator("#pedestrian-peak_deceleration").screenshot(
                path=PICTURES / "factors.jpg", quality=85
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
