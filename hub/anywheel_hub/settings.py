"""The hub's settings, with their defaults and limits. docs/reference/settings.md lists them for users."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from anywheel_hub.mapping.controls import Mapping
from anywheel_hub.partner_rule import PartnerRule
from anywheel_hub.phrases import say
from anywheel_plumbing.folders import config_folder
from anywheel_plumbing.toml_files import load_toml

MICROBIT_BAUD = 115200
LOWEST_BAUD, HIGHEST_BAUD = 2400, 4_000_000  # 1200 would send many boards to their bootloader

Fraction = Annotated[float, Meta(ge=0, le=1)]
DeadZone = Annotated[float, Meta(ge=0, le=0.9)]
Curve = Annotated[float, Meta(ge=0.2, le=5)]
Rate = Annotated[float, Meta(ge=0, le=100)]  # full travel per second; 0 is at once
Timeout = Annotated[float, Meta(ge=0.1, le=10)]  # never off: silence must end in neutral
Seconds = Annotated[float, Meta(ge=0, le=86400)]
Baud = Annotated[int, Meta(ge=LOWEST_BAUD, le=HIGHEST_BAUD)]

WINDOW_KEYS = ("c", "r", "i", "escape", "f1")
_KEY_ALIASES = {"esc": "escape", "return": "enter", "spacebar": "space"}


class Shaping(Struct, frozen=True):
    """What every kind of source has. Dead zone, curve and invert act on the steering."""

    dead_zone: DeadZone = 0.0
    curve: Curve = 1.0
    invert: bool = False
    steer_ramp_per_s: Rate = 0.0
    pedal_ramp_per_s: Rate = 0.0
    pedal_release_per_s: Rate = 0.0
    lost_after_s: Timeout = 0.4
    delay_ms: Annotated[float, Meta(ge=0, le=2000)] = 0.0
    jitter_ms: Annotated[float, Meta(ge=0, le=1000)] = 0.0  # the delay wanders by up to this, either way
    jitter_seed: Annotated[int, Meta(ge=0, le=2**32)] = 1


class Keys(Struct, frozen=True):
    """The keys that hold each button."""

    left: tuple[str, ...] = ("left", "a")
    right: tuple[str, ...] = ("right", "d")
    up: tuple[str, ...] = ("up", "w")
    down: tuple[str, ...] = ("down", "s")
    handbrake: tuple[str, ...] = ("space",)
    action: tuple[str, ...] = ("enter",)
    mode: tuple[str, ...] = ("m",)
    reset: tuple[str, ...] = ()
    camera: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.buttons()

    def buttons(self) -> dict[str, str]:
        """The button of each bound key."""
        bound: dict[str, str] = {}
        for button, keys in structs.asdict(self).items():
            for typed in keys:
                key = typed.strip().lower()
                key = _KEY_ALIASES.get(key, key)
                if not key.replace("_", "").isalnum():
                    raise ValueError(say("error.bad_key_name", button=button, typed=typed))
                if key in WINDOW_KEYS:
                    raise ValueError(
                        say("error.window_key", button=button, key=key, kept=", ".join(WINDOW_KEYS))
                    )
                if bound.setdefault(key, button) != button:
                    raise ValueError(say("error.key_twice", key=key, other=bound[key], button=button))
        return bound


class KeyboardShaping(Shaping, frozen=True):
    steer_ramp_per_s: Rate = 3.0
    pedal_ramp_per_s: Rate = 3.0
    pedal_release_per_s: Rate = 3.0
    keys: Keys = Keys()


class MicrobitShaping(Shaping, frozen=True):
    dead_zone: DeadZone = 0.1
    pedal_ramp_per_s: Rate = 1.8
    lost_after_s: Timeout = 0.3  # the least; a slow program gets `lost_after_lines` of its intervals
    lost_after_lines: Annotated[float, Meta(ge=0, le=20)] = 3.0
    lost_after_max_s: Timeout = 2.5
    full_lock_mg: Annotated[float, Meta(ge=100, le=8192)] = 1024.0
    chord_wait_s: Fraction = 0.12
    mode_after_s: Annotated[float, Meta(ge=0, le=10)] = 0.6


class BoardShaping(MicrobitShaping, frozen=True):
    dead_zone: DeadZone = 0.0
    pedal_ramp_per_s: Rate = 0.0


class XrShaping(Shaping, frozen=True):
    full_lock_deg: Annotated[float, Meta(ge=10, le=1080)] = 360.0
    dead_zone_deg: Annotated[float, Meta(ge=0, le=90)] = 5.0
    return_deg_per_s: Annotated[float, Meta(ge=0, le=36000)] = 360.0  # 0 leaves the wheel where it is
    grab_at: Fraction = 0.6
    let_go_at: Fraction = 0.4
    reach_m: Fraction = 0.12  # from the rim; 0 grabs from anywhere
    centre_m: Fraction = 0.05  # a hand this near the wheel's axis does not turn it
    rim_m: Annotated[float, Meta(ge=0.05, le=1)] = 0.18  # for samples that give no radius
    pedal_threshold: DeadZone = 0.08

    def __post_init__(self) -> None:
        if self.let_go_at >= self.grab_at:
            raise ValueError(say("error.let_go_at", grab_at=self.grab_at))
        if self.dead_zone_deg >= self.full_lock_deg:
            raise ValueError(say("error.dead_zone_deg", full_lock_deg=self.full_lock_deg))


class GamepadShaping(Shaping, frozen=True):
    stick_dead_zone: DeadZone = 0.1  # a wheel needs none, so this is apart from `dead_zone`
    pedal_dead_zone: DeadZone = 0.05
    wheel_range_deg: Annotated[float, Meta(ge=40, le=2880)] = 900.0  # from one stop to the other
    rumble: Fraction = 1.0
    centring: Fraction = 0.5  # of the wheel's strength; it caps the tyres' torque too
    centring_full_mps: Annotated[float, Meta(ge=1, le=100)] = 25.0
    tyre_forces: bool = True  # in place of the centring spring, from programs that send a torque
    torque_gain: Annotated[float, Meta(ge=0, le=2)] = 1.0
    torque_damping: Annotated[float, Meta(ge=0, le=2)] = 1.0
    torque_smoothing_s: Annotated[float, Meta(ge=0, le=0.1)] = 0.01
    invert_force: bool = False


class Directions(Struct, frozen=True):
    """Where an axis presses and releases left, right, up and down."""

    press_at: Fraction = 0.4
    release_at: Fraction = 0.25

    def __post_init__(self) -> None:
        if 0 < self.press_at < self.release_at:
            raise ValueError(say("error.release_at", press_at=self.press_at))


class SeatRules(Struct, frozen=True):
    keep_s: Seconds = 5.0
    takeover: bool = True
    yield_after_s: Seconds = 3.0
    yield_to_phone_after_s: Seconds = 10.0
    tilt_change_g: Annotated[float, Meta(ge=0, le=4)] = 0.3
    turn_s: Seconds = 0.0
    call_s: Seconds = 20.0
    keep_place_s: Seconds = 300.0
    setup_s: Seconds = 45.0


class Network(Struct, frozen=True):
    open_stream: bool = False
    open_requests: bool = False
    open_web_stream: bool = False
    stream_to_files: bool = True


PluginArgument = Annotated[str, Meta(max_length=1000)]


class PluginSetting(Struct, frozen=True):
    on: bool = True
    argument: PluginArgument = ""


class SavedBoard(Struct, frozen=True):
    """The host's choice about one serial device."""

    use: bool = False
    baud: Baud | None = None
    name: str = ""


class Serial(Struct, frozen=True):
    baud: Baud = MICROBIT_BAUD
    boards: dict[str, SavedBoard] = {}  # by `usb.Board.identity`


class Settings(Struct, frozen=True):
    """All of hub.toml. Each kind of source has its shaping in the field of the same name."""

    version: Literal[1] = 1
    keyboard: KeyboardShaping = KeyboardShaping()
    microbit: MicrobitShaping = MicrobitShaping()
    xr: XrShaping = XrShaping()
    phone: Shaping = Shaping()
    gamepad: GamepadShaping = GamepadShaping()
    script: Shaping = Shaping()
    directions: Directions = Directions()
    seats: SeatRules = SeatRules()
    network: Network = Network()
    board: BoardShaping = BoardShaping()
    sources: dict[str, PluginSetting] = {}  # plug-ins, by name
    outputs: dict[str, PluginSetting] = {}
    serial: Serial = Serial()
    mapping: dict[str, Mapping] = {}  # by source, as is the next
    partner: dict[str, PartnerRule] = {}

    def shapings(self) -> dict[str, Shaping]:
        return {kind: value for kind, value in structs.asdict(self).items() if isinstance(value, Shaping)}


def default_path() -> Path:
    return config_folder() / "hub.toml"


def load_settings(path: Path | None) -> Settings:
    """That file; or, given none, the user's own file if there is one."""
    if path is None and not default_path().exists():
        return Settings()
    return load_toml(path or default_path(), Settings)
