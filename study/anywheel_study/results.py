"""The folder of results that `study run` fills and `study report` reads.

FOLDER/study.toml                          the study file, as it was when the first participant began
FOLDER/origin.json                         an `Origin`
FOLDER/exclusions.json                     `Exclusions`, if anyone was excluded
FOLDER/measures/*.py                       the lab's own measures, which the report runs
FOLDER/P01/sickness-CONDITION-before.json  a `Questionnaire`; likewise `after`
FOLDER/P01/questionnaire-*.json            a `FilledForm`, for each of the study's `questionnaires`
FOLDER/P01/notes/0001.json                 a `Note`, from the experimenter's page
FOLDER/P01/03-CONDITION-TASK/              a trial, numbered in the order in which it was driven
    settings.json                          a `TrialSettings`
    trial.csv, drive.awr, stats.json       the simulator's `--trial`, `--record` and `--stats`
    simulator.txt                          what the simulator printed
    result.json                            a `TrialResult`, written last: without it the trial is unfinished
FOLDER/P01/unfinished/                     the attempts that were cut short or repeated
"""

from typing import Any, Literal

from msgspec import Struct

SSQ_ITEMS = (
    *("general_discomfort", "fatigue", "headache", "eyestrain", "difficulty_focusing", "salivation"),
    *("sweating", "nausea", "difficulty_concentrating", "fullness_of_head", "blurred_vision"),
    *("dizzy_eyes_open", "dizzy_eyes_closed", "vertigo", "stomach_awareness", "burping"),
)


class Origin(Struct):
    """The design that all the results in a folder came from. A run that differs may not add to them."""

    simulated: bool
    design: dict[str, Any]
    """The study file as it was understood."""
    cars: dict[str, str]
    """The text of each car file that it names, and a digest of each map and scenario."""
    version: Literal[1] = 1


class Exclusions(Struct):
    reasons: dict[str, str]
    """By participant."""
    version: Literal[1] = 1


class Questionnaire(Struct):
    participant: str
    condition: str
    when: Literal["before", "after"]
    ratings: dict[str, int]
    """0 to 3 for each of `SSQ_ITEMS`."""
    simulated: bool = False
    version: Literal[1] = 1


class Apparatus(Struct, kw_only=True):
    """What only the simulator knows of a trial. Older results lack all of it, and rehearsals the picture."""

    device_name: str | None = None
    road: str | None = None
    steering_ratio: float | None = None
    """The car's: degrees of the steering wheel for each of the road wheels."""
    effective_steering_ratio: float | None = None
    """At the task's speed, with the steering assist as it was set."""
    field_of_view_deg: tuple[float, float] | None = None
    """Across, and up."""
    picture_px: tuple[int, int] | None = None
    frame_rate_hz: float | None = None
    shown: dict[str, bool] | None = None
    """Which of the things that could unblind a participant were on the screen."""
    mapping: dict[str, dict[str, Any]] | None = None
    """The channel and the travel of each control, if the device is mapped."""
    partners: list[dict[str, Any]] = []
    """The other devices that shared the seat."""


class TrialSettings(Apparatus):
    """What actually ran, as the hub and the simulator reported it."""

    study: str
    participant: str
    number: int
    condition: str
    task: str
    repeat: int
    """From 1, counted apart for practice runs."""
    practice: bool
    device: str
    camera: str
    car: str
    half_track_m: float
    """From the car's middle to the outer edge of a front tyre."""
    front_axle_m: float
    """How far the front axle is ahead of the logged position."""
    assists: dict[str, bool]
    shaping: dict[str, Any]
    task_options: dict[str, Any]
    """All of them, defaults included."""
    simulated: str | None
    """A scripted driver's `NOISE,DELAY`, or None for a person."""
    release: str
    began: str
    """When its first row was logged, in ISO 8601."""
    world: str = ""
    """Empty for the task's own course."""
    version: Literal[1] = 1
    label: str = ""
    scenario: str = ""
    """The name of its file, if it is a lab's own."""
    group: str = ""
    """Empty if everyone drives every condition."""
    factors: dict[str, str] = {}
    setup: dict[str, Any] = {}
    """What the study file set of `study_file.Setup`."""
    instructions: str = ""
    """The lab's own: the task's, then the condition's."""
    score_from_s: float = 0.0

    @property
    def title(self) -> str:
        """What tells its task from the study's others."""
        return self.label or self.task


class TrialResult(Struct):
    flags: list[str]
    """Any of dropout, slow_frames, reset, timed_out, camera_changed, paused and repeated."""
    dropout_s: float
    slow_frames: int
    version: Literal[1] = 1
