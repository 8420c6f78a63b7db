"""MicroPython and our sources as one hex that V1 and V2 boards both accept. Needs no network."""

from pathlib import Path

import micropython_microbit_fs as microbit_fs
import universal_hex

from anywheel_microbit.roles import Program, Role

FIRMWARE = Path(__file__).with_name("firmware")

_MODULES = {
    Role.WIRED: ("main", "wired", "wheel", "cable"),
    Role.REMOTE: ("main", "remote", "wheel", "air"),
    Role.BRIDGE: ("main", "bridge", "air", "cable"),
    Role.MATRIX: ("main", "matrix"),
}
_BOARD_IDS = {1: 0x9900, 2: 0x9903}


def build_hex(program: Program) -> bytes:
    sources = {name: (FIRMWARE / f"{name}.py").read_text("utf-8") for name in _MODULES[program.role]}
    sources["choice"] = f'ROLE = "{program.role}"\nGROUP = {program.group}\n'
    files = [microbit_fs.File.from_text(f"{name}.py", text) for name, text in sources.items()]
    parts = [
        universal_hex.IndividualHex(
            microbit_fs.add_files(microbit_fs.get_bundled_hex(version).content, files), board_id
        )
        for version, board_id in _BOARD_IDS.items()
    ]
    text: str = universal_hex.create_uhex(parts)
    return text.encode("ascii")  # bytes, since Windows' line ends would break the 512-byte alignment
