"""Hatchling's hook that puts the compiled physics in a wheel, which then suits one Python on one system."""

import runpy
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompiledPhysics(BuildHookInterface):
    def initialize(self, version, build_data):
        script = runpy.run_path(str(Path(self.root, "scripts/compile_physics.py")))
        self._scratch = tempfile.TemporaryDirectory()
        modules = script["for_this_system"](Path(self._scratch.name))
        build_data["force_include"][str(modules)] = script["DESTINATION"].as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
