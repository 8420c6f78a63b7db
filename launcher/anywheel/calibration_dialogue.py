"""Asks the hub's calibration steps in the terminal."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

from anywheel.phrases import say
from anywheel_hub.phrases import say as hub_says
from anywheel_plumbing.text import printable
from anywheel_protocol import Client, HubError, UserError

_REPLY_S = 10.0
_SDL_STARTS_S = 60.0
_DEVICES_APPEAR_S = 1.5


class CalibrationDialogue:
    def __init__(self, client: Client) -> None:
        self._client = client

    def run(self) -> bool:
        """False if the person gave up."""
        try:
            self._list_devices()
            try:
                name = self._ask_steps()
            except (KeyboardInterrupt, EOFError):
                with contextlib.suppress(HubError):  # Ctrl+C also stops a hub that this command started
                    self._client.command("calibrate", action="cancel")
                print("\n" + say("calibrate.cancelled"))
                return False
            file = self._wait(lambda state: not state["file"]["saving"], _REPLY_S)["file"]
        except HubError as error:
            raise UserError(str(error)) from None
        if file["error"]:
            raise UserError(say("calibrate.unsaved", reason=file["error"]))
        print("\n" + say("calibrate.done", name=printable(name), path=file["path"]))
        return True

    def _list_devices(self) -> None:
        state = self._wait(lambda state: state["status"] != "starting", _SDL_STARTS_S)
        if state["status"] == "off":
            raise UserError(say("calibrate.off"))
        if state["fault"]:
            raise UserError(hub_says("gamepad.no_sdl", reason=state["fault"]))
        devices = self._wait(lambda state: state["devices"], _DEVICES_APPEAR_S)["devices"]
        if not devices:
            raise UserError(say("calibrate.none"))
        print(say("calibrate.found", names=", ".join(printable(device["name"]) for device in devices)))

    def _ask_steps(self) -> str:
        result = self._client.command("calibrate", _REPLY_S, action="start")
        while progress := result["calibration"]:
            step, action = progress["step"], "next"
            print()
            if progress["problem"]:
                print(say(f"calibrate.problem.{progress['problem']}"))
            if not progress["optional"]:
                input(say("calibrate.pose", number=progress["number"], ask=say(f"calibrate.step.{step}")))
            elif input(say("calibrate.button", ask=say(f"calibrate.step.{step}"))).strip():
                action = "finish"
            result = self._client.command("calibrate", _REPLY_S, action=action, step=step)
        return str(result["calibrated"])

    def _wait(self, is_ready: Callable[[dict[str, Any]], object], seconds: float) -> dict[str, Any]:
        """The gamepads' state, once it is ready or the time is up."""
        deadline = time.perf_counter() + seconds
        while True:
            state: dict[str, Any] = self._client.command("info", _REPLY_S)["gamepads"]
            if is_ready(state) or time.perf_counter() > deadline:
                return state
            time.sleep(0.05)
