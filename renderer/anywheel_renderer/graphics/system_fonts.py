"""Letters that the HUD's own font lacks, from whichever of the system's fonts has them."""

from functools import cache, lru_cache

from PIL import ImageFont

# Pillow finds each by its name, in the system's folders. A font of bitmaps opens only at its own sizes.
# None is listed for the Indic scripts, whose letters would come out in the wrong order.
_SIZES_PX = {
    **dict.fromkeys(("seguisb.ttf", "msyh.ttc", "YuGothM.ttc", "malgun.ttf", "LeelawUI.ttf"), 96),  # Windows
    **dict.fromkeys(("segoeui.ttf", "seguiemj.ttf", "seguisym.ttf", "simsun.ttc"), 96),
    **dict.fromkeys(
        ("Arial.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Ayuthaya.ttf"), 96
    ),  # macOS
    "Apple Color Emoji.ttc": 96,
    "NotoColorEmoji.ttf": 109,  # Linux
    **dict.fromkeys(
        ("DejaVuSans-Bold.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc"), 96
    ),
    **dict.fromkeys(
        ("DroidSansFallbackFull.ttf", "NotoSansArabic-Regular.ttf", "NotoSansThai-Regular.ttf"), 96
    ),
}
_IN_NO_FONT = "\U0010ffff"


@cache
def _open(name: str) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(name, _SIZES_PX[name], layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        return None


def has_letter(font: ImageFont.FreeTypeFont, character: str) -> bool:
    """Pillow does not say, but a font draws the same box for everything that it lacks."""
    drawn, box = (font.getmask(each, "RGBA") for each in (character, _IN_NO_FONT))
    return drawn.size != box.size or list(drawn) != list(box)


@lru_cache(maxsize=4096)
def system_font_for(character: str) -> ImageFont.FreeTypeFont | None:
    return next((font for font in map(_open, _SIZES_PX) if font and has_letter(font, character)), None)
