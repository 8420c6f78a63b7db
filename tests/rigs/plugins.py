"""Installs plug-ins for a test: the metadata that pip would write, in a folder on PYTHONPATH."""

import json
from pathlib import Path

from tests.rigs.processes import wait_until

SAMPLES = Path(__file__).with_name("sample_plugins.py")


def install(folder, package="sample-plugins", **groups):
    """`outputs={"name": "Class"}` offers that class of sample_plugins.py. Returns the environment."""
    metadata = folder / f"{package.replace('-', '_')}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (folder / SAMPLES.name).write_bytes(SAMPLES.read_bytes())
    (metadata / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\nSummary: For tests\n"
    )
    lines = []
    for group, targets in groups.items():
        lines.append(f"[anywheel.{group}]")
        lines += [f"{name} = {it if ':' in it else f'{SAMPLES.stem}:{it}'}" for name, it in targets.items()]
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    return {"PYTHONPATH": str(folder)}


def lines(log):
    """What the output `Log` has written so far."""
    return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []


def plugin_row(client, name):
    return next((row for row in client.command("info", 5)["plugins"] if row["name"] == name), {})


def wait_for_plugin(client, name, status, timeout_s=20):
    """Its row of `info`, once it has that status."""

    def row():
        found = plugin_row(client, name)
        return found if found.get("status") == status else None

    return wait_until(row, timeout_s, f"{name} to be {status}")
