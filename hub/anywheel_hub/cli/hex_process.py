"""Builds a hex for the dashboard, in a process of its own, to keep the work and its memory off the hub."""

from anywheel_hub.phrases import say
from anywheel_microbit.roles import DEFAULT_GROUP, HIGHEST_GROUP, Role
from anywheel_plumbing.children import python_command, run_child
from anywheel_plumbing.extras import require_extra
from anywheel_protocol import UserError

_PATIENCE_S = 100.0


def build_in_process(role: str, group: int | None) -> bytes:
    group = DEFAULT_GROUP if group is None else group
    if role not in tuple(Role) or not 0 <= group <= HIGHEST_GROUP:
        raise UserError(say("error.bad_role", roles=", ".join(Role), highest_group=HIGHEST_GROUP))
    require_extra("microbit", "micropython-microbit-fs", "universal-hex")
    return run_child(python_command("anywheel_microbit", role, str(group)), _PATIENCE_S).stdout
