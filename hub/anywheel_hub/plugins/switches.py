"""Turns plug-ins on and off as the flags, the settings and the host say, and tells how they are doing."""

from dataclasses import dataclass
from functools import partial
from time import perf_counter_ns

from msgspec import Struct

from anywheel_hub.commands import Call, Result
from anywheel_hub.core import Core
from anywheel_hub.phrases import say
from anywheel_hub.plugins import catalogue
from anywheel_hub.plugins.catalogue import Role
from anywheel_hub.plugins.messages import State
from anywheel_hub.plugins.process import PluginProcess, Reason, Wiring
from anywheel_hub.refusals import Refusal
from anywheel_hub.settings import PluginArgument, Settings
from anywheel_plumbing.language import Phrases
from anywheel_plumbing.plugins import Found, Plugin, plugin_name
from anywheel_plumbing.text import printable
from anywheel_plumbing.typed_values import to_struct
from anywheel_protocol import HubError, Sample, Snapshot, UserError

_ENGLISH = say.in_language("en")
_SEARCH_EVERY_NS = 1_000_000_000


class SwitchArgs(Struct):
    plugin: str
    on: bool = True
    argument: PluginArgument | None = None  # None keeps the last
    save: bool = True


@dataclass
class Switch:
    argument: str = ""
    process: PluginProcess | None = None
    missing: Reason | None = None  # the settings name it, but it is not installed
    told: str = "off"


class PluginSwitches:
    """Adds the commands `set_source` and `set_output`, and `plugins` to `info`."""

    def __init__(self, hub: Core, settings: Settings, roles: tuple[Role, ...]) -> None:
        self._hub = hub
        self._found = {role: catalogue.ours(role) for role in roles}
        self._searched_ns: int | None = None
        self._switches: dict[tuple[Role, str], Switch] = {}
        self._closing: list[tuple[Role, str, PluginProcess]] = []
        self._snapshot = Snapshot(hub.board.id, 0, 0, [])
        self._wiring = Wiring(hub.loop, hub.zmq, self._take_samples, self._state)
        hub.commands.handlers |= {f"set_{role}": partial(self._set, role) for role in roles}
        hub.commands.worded_info_fields["plugins"] = self._describe_all
        wanted = {
            role: self._wanted(role, settings) for role in roles
        }  # a wrong flag stops the hub before any starts
        for role, arguments in wanted.items():
            for name, argument in arguments.items():
                self._turn_on(role, name, argument)

    def tick(self, now_ns: int) -> None:
        for (role, name), switch in self._switches.items():
            if (process := switch.process) and switch.told in ("off", "starting", "on"):
                if process.is_running:
                    process.tick(now_ns)
                self._tell(role, name, switch, process)
        for closed in [each for each in self._closing if each[2].has_ended()]:
            self._closing.remove(closed)
            self._tell_of_closing(*closed)

    def close(self) -> None:
        for role, name in self._switches:
            self._turn_off(role, name)
        for role, name, process in self._closing:
            process.join()
            self._tell_of_closing(role, name, process)

    def _wanted(self, role: Role, settings: Settings) -> dict[str, str]:
        """The argument of each that the settings or the flags turn on."""
        wanted: dict[str, str] = {}
        for typed, saved in getattr(settings, f"{role}s").items():
            self._switches[role, plugin_name(typed)] = Switch(saved.argument)
            wanted.pop(plugin_name(typed), None)
            if saved.on:
                wanted[plugin_name(typed)] = saved.argument
        for flag in getattr(self._hub.options, f"{role}s"):
            typed, has_argument, argument = flag.partition("=")
            name = plugin_name(typed)
            if self._plugin(role, name) is None:
                raise UserError(say("plugin.unknown", **self._unknown(role, name, say)))
            switch = self._switches.setdefault((role, name), Switch())
            wanted[name] = argument if has_argument else switch.argument
        for name in (name for each, name in self._switches if each == role):
            if catalogue.is_built_in(self._found[role].plugins.get(name)):
                raise UserError(say("plugin.built_in", name=name))
        return wanted

    def _set(self, role: Role, call: Call) -> Result:
        args = to_struct(call.args, SwitchArgs)
        name = plugin_name(args.plugin)
        plugin = self._plugin(role, name)
        if plugin is None and (args.on or (role, name) not in self._switches):
            raise Refusal(
                "no_plugin", _ENGLISH("plugin.unknown", **self._unknown(role, name, _ENGLISH)), name=name
            )
        if catalogue.is_built_in(plugin):
            raise HubError(_ENGLISH("plugin.built_in", name=name))
        switch = self._switches.setdefault((role, name), Switch())
        argument = switch.argument if args.argument is None else printable(args.argument.strip())
        if not args.on:
            self._turn_off(role, name)
        elif not (switch.process and switch.process.is_running and argument == switch.argument):
            self._turn_on(role, name, argument)
        switch.argument = argument
        if args.save:
            self._hub.save_settings(f"{role}s", {name: {"on": args.on, "argument": argument}})
        return self._describe(role, name, _ENGLISH)

    def _turn_on(self, role: Role, name: str, argument: str) -> None:
        hub, switch = self._hub, self._switches.setdefault((role, name), Switch())
        self._turn_off(role, name)
        switch.argument = argument
        if (plugin := self._plugin(role, name)) is None:
            switch.missing = ("plugin.not_installed", {"names": self._unknown(role, name, say)["names"]})
            reason = _worded(switch.missing, say)
            hub.announcer.tell("plugin.failed", what=_what(role, name, say), reason=reason)
            return
        if role == "output" and self._published not in hub.stream.after_publish:
            hub.stream.after_publish.append(self._published)
        before = next((it for *key, it in reversed(self._closing) if key == [role, name]), None)
        switch.process = PluginProcess(self._wiring, role, plugin, argument, before)

    def _turn_off(self, role: Role, name: str) -> None:
        switch = self._switches[role, name]
        if switch.process is not None:
            self._tell(role, name, switch, switch.process)  # what has happened since the last tick
            switch.process.stop()
            self._closing.append((role, name, switch.process))
        switch.process, switch.missing, switch.told = None, None, "off"

    def _published(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def _state(self) -> State:
        return State(
            self._snapshot, {each.seat: each for each in self._hub.board.vehicles.fresh(perf_counter_ns())}
        )

    def _take_samples(self, samples: list[Sample]) -> None:
        if sum(self._hub.board.forward(sample, perf_counter_ns()) for sample in samples):
            self._hub.stream.publish()

    def _plugin(self, role: Role, name: str) -> Plugin | None:
        """Searches again for a name that it does not know, since that may just have been installed."""
        now_ns = perf_counter_ns()
        may_search = self._searched_ns is None or now_ns - self._searched_ns > _SEARCH_EVERY_NS
        if name not in self._found[role].plugins and may_search:
            self._searched_ns = now_ns
            self._search()
        return self._found[role].plugins.get(name)

    def _search(self) -> None:
        self._found = {role: catalogue.installed(role) for role in self._found}

    def _unknown(self, role: Role, name: str, phrases: Phrases) -> dict[str, str]:
        names = ", ".join(
            key for key, it in self._found[role].plugins.items() if not catalogue.is_built_in(it)
        ) or phrases("plugin.none")
        return {"role": phrases(f"plugin.{role}"), "name": name, "names": names}

    def _tell(self, role: Role, name: str, switch: Switch, process: PluginProcess) -> None:
        if process.status != switch.told:
            switch.told = process.status
            if process.status != "starting":
                reason = _worded(process.reason, say) or process.note
                self._hub.announcer.tell(
                    f"plugin.{process.status}", what=_what(role, name, say), reason=reason
                )
        while process.warnings:
            self._hub.announcer.tell(
                "plugin.warned", what=_what(role, name, say), text=process.warnings.pop(0)
            )

    def _tell_of_closing(self, role: Role, name: str, process: PluginProcess) -> None:
        if process.closed_badly and process.status == "off":
            self._hub.announcer.tell("plugin.closed_badly", what=_what(role, name, say))

    def _describe_all(self, phrases: Phrases) -> list[Result]:
        if self._searched_ns is None:
            self._searched_ns = 0
            self._hub.loop.run_in_executor(None, self._search)
        found: dict[Role, Found] = self._found
        known = [(role, name) for role, each in found.items() for name in each.plugins]
        return [
            self._describe(role, name, phrases) for role, name in dict.fromkeys([*known, *self._switches])
        ]

    def _describe(self, role: Role, name: str, phrases: Phrases) -> Result:
        plugin = self._found[role].plugins.get(name)
        switch = self._switches.get((role, name), Switch())
        process = switch.process
        idle = "built-in" if catalogue.is_built_in(plugin) else "failed" if switch.missing else "off"
        return {
            "role": role,
            "name": name,
            "ours": plugin is not None and not plugin.package,
            "package": plugin.package if plugin else "",
            "summary": plugin.summary if plugin else "",
            "status": process.status if process else idle,
            "argument": switch.argument,
            "note": process.note if process and process.is_running else "",
            "error": _worded(process.reason if process else switch.missing, phrases),
        }


def _what(role: Role, name: str, phrases: Phrases) -> str:
    return phrases(f"plugin.the_{role}", name=name)


def _worded(reason: Reason | None, phrases: Phrases) -> str | None:
    return None if reason is None else phrases(reason[0], **reason[1])
