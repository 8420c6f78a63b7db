"""What a scenario adds to each row of a trial's log."""

from anywheel_plumbing.text import spreadsheet_safe
from anywheel_protocol.trial import SCENARIO_COLUMNS
from anywheel_renderer.drive.scenarios.gaps import Gap
from anywheel_renderer.drive.scenarios.run import Run


def columns_of(run: Run) -> dict[str, object]:
    row: dict[str, object] = dict.fromkeys(SCENARIO_COLUMNS) | {"automated": int(run.automated)}
    if lead := run.lead():
        actor, gap = lead[0], _as_logged(run, lead[1])
        row |= {
            "lead": spreadsheet_safe(actor.name),
            "lead_gap_m": gap.metres,
            "lead_speed_mps": gap.other_mps,
        }
        row |= {"time_headway_s": gap.headway_s, "ttc_s": gap.ttc_s}
    if run.hazard:
        actor, gap = run.hazard.actor, _as_logged(run, run.gap_to(run.hazard.actor))
        row["hazard"] = spreadsheet_safe(actor.name)
        if gap.ahead and actor.visible:
            row |= {"hazard_gap_m": gap.metres, "hazard_speed_mps": gap.other_mps, "hazard_ttc_s": gap.ttc_s}
    return row


def _as_logged(run: Run, gap: Gap) -> Gap:
    """At the row's `speed_mps`, even in a swerve, so that the times are those that the report works out."""
    return gap._replace(speed_mps=run.participant.speed_mps)
