"""Draws the phone app's icon, a steering wheel, in the forms that Android asks for."""

from pathlib import Path

from PIL import Image, ImageDraw

PICTURES = Path(__file__).parents[1] / "phone_app" / "anywheel_phone" / "pictures"
NAVY, AMBER, WHITE = "#101624", "#ffbe3c", "#eef2fa"
SIDE = 2048  # then shrunk, for smooth edges


def wheel(share: float, tile: bool) -> Image.Image:
    """A wheel that spans this share of the picture."""
    picture = Image.new("RGBA", (SIDE, SIDE), NAVY + "00")
    draw = ImageDraw.Draw(picture)

    def at(*coordinates: float) -> list[float]:
        return [SIDE / 2 * (1 + share * each) for each in coordinates]

    if tile:
        draw.rounded_rectangle((0, 0, SIDE, SIDE), SIDE * 0.22, NAVY)
    rim = round(SIDE * share * 0.1)
    draw.polygon(at(-0.9, -0.14, 0, -0.26, 0.9, -0.14, 0.9, 0.08, 0, 0.26, -0.9, 0.08), AMBER)
    draw.polygon(at(-0.22, 0, 0.22, 0, 0.1, 0.9, -0.1, 0.9), AMBER)
    draw.ellipse(at(-1, -1, 1, 1), outline=AMBER, width=rim)
    draw.arc(at(-1, -1, 1, 1), 263, 277, WHITE, rim)
    draw.ellipse(at(-0.34, -0.32, 0.34, 0.36), AMBER)
    draw.ellipse(at(-0.15, -0.13, 0.15, 0.17), NAVY)
    return picture.resize((512, 512), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    wheel(0.8, tile=True).save(PICTURES / "icon.png", optimize=True)
    # A launcher masks an adaptive icon down to about the middle 60 %.
    wheel(0.52, tile=False).save(PICTURES / "icon_front.png", optimize=True)
    Image.new("RGB", (512, 512), NAVY).save(PICTURES / "icon_back.png", optimize=True)
