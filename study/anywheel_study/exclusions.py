"""Participants whom the report leaves out, each with the reason. Their results stay."""

from pathlib import Path

import msgspec

from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.text import printable
from anywheel_plumbing.toml_files import read_text
from anywheel_protocol import UserError
from anywheel_study.phrases import say
from anywheel_study.plan import Participant
from anywheel_study.results import Exclusions

_FILE = "exclusions.json"
_LONGEST_REASON = 300


def read_exclusions(folder: Path) -> dict[str, str]:
    path = folder / _FILE
    if not path.exists():
        return {}
    try:
        reasons = msgspec.json.decode(read_text(path), type=Exclusions).reasons
        return {str(Participant.parse(code)): reason for code, reason in reasons.items()}
    except (msgspec.DecodeError, RecursionError, UserError) as error:
        raise UserError(say("exclude.damaged", path=path, error=printable(str(error)))) from None


def exclude(folder: Path, participant: Participant, reason: str) -> None:
    if not (folder / str(participant)).is_dir():
        raise UserError(say("exclude.unknown", participant=participant, folder=folder))
    reason = " ".join(reason.split())
    if not reason or printable(reason, _LONGEST_REASON) != reason:
        raise UserError(say("exclude.no_reason", longest=_LONGEST_REASON))
    _write(folder, read_exclusions(folder) | {str(participant): reason})


def include_again(folder: Path, participant: Participant) -> None:
    reasons = read_exclusions(folder)
    if reasons.pop(str(participant), None) is None:
        raise UserError(say("exclude.not_excluded", participant=participant, folder=folder))
    _write(folder, reasons)


def _write(folder: Path, reasons: dict[str, str]) -> None:
    try:
        replace_file(folder / _FILE, msgspec.json.format(msgspec.json.encode(Exclusions(reasons))) + b"\n")
    except OSError as error:
        raise UserError(say("report.unwritable", path=folder / _FILE, reason=error.strerror)) from None
