"""`anywheel study`, with the real hub and the real simulator."""

import contextlib
import csv
import json
import re
import subprocess
import urllib.request

import psutil

from anywheel_study.results import SSQ_ITEMS
from tests.rigs.availability import require_opengl
from tests.rigs.processes import ANYWHEEL, Phone, free_port, isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import run_anywheel

# The trials are long enough to be killed halfway, although a rehearsal runs as fast as it can.
REHEARSAL = """
name = "Noise"
practice = 0
condition = [
    { name = "clean", device = "phone", simulated = { noise = 0, delay_s = 0 } },
    { name = "noisy", device = "keyboard", simulated = { noise = 0.02, delay_s = 0.3 } },
]
task = [{ name = "lane-keeping", options = { seconds = 20 } }]
"""

ONE_PHONE = """
name = "One phone"
practice = 0
condition = [{ name = "Phone", device = "phone", shaping = { curve = 2 }, assists = { anti_lock = false } }]
task = [{ name = "lane-keeping", options = { seconds = 2 } }]
"""


class Runner:
    def __init__(self, folder, *args):
        self._log = folder / "output.txt"
        with self._log.open("wb") as log:
            command = [*ANYWHEEL, "study", "run", "study.toml", "--no-browser", *map(str, args)]
            self.process = subprocess.Popen(
                command, cwd=folder, env=isolated_env(folder), stdout=log, stderr=log
            )

    def close(self):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self._log.read_text("utf-8", "replace")

    def wait_for(self, condition, what):
        def met():
            assert self.process.poll() is None, self.output
            return condition()

        return wait_until(met, 90, what)

    def says(self, pattern):
        return self.wait_for(lambda: re.search(pattern, self.output), pattern)

    def drives(self, trial):
        def logged():
            with contextlib.suppress(FileNotFoundError):  # it is made and removed once, to see that it can be
                return (trial / "trial.csv").stat().st_size

        self.wait_for(logged, f"{trial.name} to be under way")

    def child(self, word):
        return next(one for one in psutil.Process(self.process.pid).children() if word in one.cmdline())

    def answer(self, when, rating):
        link = self.says(rf"Questionnaire {when} .*: (http\S+)\s")[1]
        form = "&".join(f"{item}={rating}" for item in SSQ_ITEMS).encode()
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link, form).close()


def read(path):
    return json.loads(path.read_text("utf-8"))


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_study_outlives_its_simulator_its_hub_and_its_runner_and_ranks_the_noisy_driver_last(tmp_path):
    (tmp_path / "study.toml").write_text(REHEARSAL)
    results = tmp_path / "study-simulated"
    arguments = ("--simulate", "--bind", "127.0.0.1", "--port", free_port())
    with contextlib.closing(Runner(tmp_path, *arguments)) as runner:
        runner.drives(results / "P01/01-clean-lane-keeping")
        runner.child("trial").kill()
        runner.drives(results / "P01/02-noisy-lane-keeping")
        runner.child("hub").kill()
        runner.drives(results / "P02/01-noisy-lane-keeping")
        children = [runner.child("trial"), runner.child("hub")]
    wait_until(lambda: all(map(has_ended, children)), what="the runner's children to end with it")
    assert not (results / "P02/01-noisy-lane-keeping/stats.json").exists()
    before = {path: path.read_bytes() for path in results.glob("P*/**/*") if path.is_file()}

    resumed = run_anywheel(tmp_path, "study", "run", "study.toml", *arguments)
    assert resumed.returncode == 0, resumed.stderr
    assert "P01" not in resumed.stdout and "Trial 2 of 2" in resumed.stdout
    for path, content in before.items():
        aside = "P02/unfinished/01-noisy-lane-keeping-attempt-1"
        assert (
            tmp_path / path.as_posix().replace("P02/01-noisy-lane-keeping", aside)
        ).read_bytes() == content
    trials = sorted(results.glob("P*/0*"))
    assert [read(trial / "result.json")["flags"] for trial in trials] == [*[["repeated"]] * 3, []]
    assert all(read(trial / "settings.json")["simulated"] for trial in trials)
    assert all("end" in rows(trial / "trial.csv")[-1]["event"] for trial in trials)
    assert [read(path)["simulated"] for path in results.glob("P*/sickness-*")] == [True] * 8

    reported = run_anywheel(tmp_path, "study", "report", results)
    assert reported.returncode == 0, reported.stderr
    assert "simulated" in (results / "report.html").read_text("utf-8").lower()
    sdlp = {
        (row["participant"], row["condition"]): float(row["value"])
        for row in rows(results / "measures.csv")
        if row["measure"].startswith("sdlp")
    }
    assert all(sdlp[code, "noisy"] > 2 * sdlp[code, "clean"] for code in ("P01", "P02"))


def test_a_participant_drives_with_their_own_phone_between_two_questionnaires(tmp_path, hub, client):
    require_opengl()
    (tmp_path / "study.toml").write_text(ONE_PHONE)
    person = tmp_path / "study-results/P01"
    trial = person / "01-phone-lane-keeping"
    arguments = ("--hub", hub.address, "--headless", "--size", "160x90", "--quality", "low")
    with contextlib.closing(Runner(tmp_path, *arguments)) as runner:
        runner.answer("before", 0)
        second = run_anywheel(tmp_path, "study", "run", "study.toml", *arguments)
        assert second.returncode == 2 and "Another `anywheel study run`" in second.stderr
        runner.says("Waiting for a phone")
        with Phone(hub, "Ours") as ours, Phone(hub, "Intruder") as intruder:
            ours.hold(x=0.1, y=1)
            runner.says("locked to Ours")
            intruder.hold(x=-1, y=1)
            runner.drives(trial)
            ours.go_silent()
            runner.answer("after", 1)
        assert runner.process.wait(30) == 0, runner.output
    assert {(row["live"], float(row["steer"])) for row in rows(trial / "trial.csv")} == {
        ("1", 0.01),
        ("0", 0),
    }
    assert "dropout" in read(trial / "result.json")["flags"]
    settings = read(trial / "settings.json")
    assert (settings["device"], settings["shaping"]["curve"], settings["simulated"]) == ("phone", 2, None)
    assert read(trial / "stats.json")["assists"]["abs"] is settings["assists"]["anti_lock"] is False
    assert read(person / "sickness-phone-after.json")["ratings"] == dict.fromkeys(SSQ_ITEMS, 1)
    wait_for_seat(client, pinned=None, locked=False)
    assert client.command("info", 10)["shaping"]["phone"]["curve"] == 1


def test_mistakes_that_only_the_hub_or_the_simulator_know_are_all_found_first(tmp_path):
    text = ONE_PHONE.replace("curve = 2 }", 'curv = 2 }, car = "bus"').replace("seconds = 2", "seconds = 0")
    (tmp_path / "study.toml").write_text(text)
    refused = run_anywheel(tmp_path, "study", "run", "study.toml", "--hub", f"127.0.0.1:{free_port()}")
    assert refused.returncode == 2 and not (tmp_path / "study-results").exists()
    for message in (r"\[0\].shaping.*Did you mean curve", r"\[0\].options.*from 1 to", r"\[0\].car.*hatch"):
        assert re.search(f"study.toml: .*{message}", refused.stderr), refused.stderr
