"""Where a car's file is. It imports little, since a command asks before it starts its hub."""

from pathlib import Path

_SHIPPED = Path(__file__).parent / "cars"


def shipped_cars() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def car_file(name_or_path: str) -> Path:
    return _SHIPPED / f"{name_or_path}.toml" if name_or_path in shipped_cars() else Path(name_or_path)
