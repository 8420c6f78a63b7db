"""The three levels of picture quality, and the choice between them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quality:
    name: str
    samples: int
    """Of multisample anti-aliasing; 0 is none."""
    shadow_px: int
    """The side of the shadow map. With 0, only the shade that is baked into the ground shows."""
    shadow_m: float
    """The side of the square of the world that the shadow map covers."""
    reach: float
    """Multiplies every distance at which detail is dropped."""


QUALITIES = {
    quality.name: quality
    for quality in (
        Quality("low", samples=0, shadow_px=0, shadow_m=0.0, reach=1.0),
        Quality("medium", samples=4, shadow_px=2048, shadow_m=130.0, reach=2.2),
        Quality("high", samples=8, shadow_px=4096, shadow_m=210.0, reach=4.0),
    )
}

_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render", "svga3d", "virgl")
_STRONG = ("nvidia", "geforce", "quadro", "radeon rx", "radeon pro", "apple m", "arc(tm) a", "arc(tm) b")


def is_software(renderer: str) -> bool:
    return any(word in renderer.lower() for word in _SOFTWARE)


def quality_for(renderer: str) -> Quality:
    """The level that suits a GL_RENDERER string: software, built-in graphics, or a card of its own."""
    if is_software(renderer):
        return QUALITIES["low"]
    return QUALITIES["high" if any(word in renderer.lower() for word in _STRONG) else "medium"]
