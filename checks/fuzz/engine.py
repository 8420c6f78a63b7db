"""Runs one target under atheris. A fault is saved and the search goes on, so one run finds them all."""

import hashlib
import importlib
import sys
import time
import traceback
import warnings
from pathlib import Path
from types import ModuleType

from checks.fuzz.mutation import Dice

MAX_INPUT_BYTES = 32_768
MAX_CPU_S = 10.0  # for one input, slowed as it is by the tracing
HUNG_AFTER_S = 40
MAX_MEMORY_MB = 1024


def fuzz(name: str, scratch: Path, folder: Path, seconds: str) -> None:
    import atheris

    target = _traced(name, atheris)
    corpus = folder / "corpus"
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(target.seeds(scratch)):
        (corpus / f"seed-{number}").write_bytes(seed)
    words = scratch / "words.txt"
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()[:64]) for word in target.WORDS)
    words.write_text("".join(f'"{word}"\n' for word in escaped if word), "ascii")
    slowest_s, started_s, told_s = -1.0, time.process_time(), 0

    def run(data: bytes) -> None:
        nonlocal slowest_s, told_s
        began_s = time.process_time()
        if began_s - started_s >= told_s:  # as it goes, since libFuzzer exits without a word to Python
            told_s = int(began_s - started_s) + 1
            print(f"cpu: {told_s - 1}", file=sys.stderr)
        try:
            target.run(data, scratch)
            if (spent_s := time.process_time() - began_s) > slowest_s:
                slowest_s = spent_s
                print(f"slowest: {spent_s:.2f}", file=sys.stderr)
            assert spent_s < MAX_CPU_S, f"it took {spent_s:.0f} s"
        except Exception as fault:
            _save(fault, data, folder)

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        dice = Dice(seed, target.WORDS, lambda part: atheris.Mutate(part, len(part) + 64))
        return target.mutate(data, dice)[:max_size]

    flags = {
        "max_total_time": seconds,
        "max_len": MAX_INPUT_BYTES,
        "timeout": HUNG_AFTER_S,
        "rss_limit_mb": MAX_MEMORY_MB,
        "dict": words,
        "artifact_prefix": f"{folder}/",
        "print_final_stats": 1,
    }
    argv = [sys.argv[0], *(f"-{flag}={value}" for flag, value in flags.items()), str(corpus)]
    atheris.Setup(argv, run, custom_mutator=mutate)
    atheris.Fuzz()


def _traced(name: str, atheris: ModuleType) -> ModuleType:
    """Tracing is slow, so it leaves out the modules that the target does not watch."""
    target = importlib.import_module(f"checks.fuzz.{name}")
    for module in [module for each, module in sys.modules.items() if each.startswith(target.WATCHED)]:
        for function in _functions(vars(module), module.__name__):
            atheris.instrument_func(function)
    return target


def _functions(members: dict, module: str) -> set:
    found = set()
    for member in list(members.values()):
        member = getattr(member, "fget", member)
        if getattr(member, "__module__", None) == module:
            if isinstance(member, type):
                found |= _functions(vars(member), module)
            elif hasattr(member, "__code__"):
                found.add(member)
    return found


def _save(fault: Exception, data: bytes, folder: Path) -> None:
    """Keeps the shortest input for each place that raises."""
    frames = traceback.extract_tb(fault.__traceback__)
    place = [(frame.name, frame.lineno) for frame in frames if "site-packages" not in frame.filename][-2:]
    path = folder / f"finding-{hashlib.sha256(repr((type(fault), place)).encode()).hexdigest()[:8]}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        path.with_suffix(".txt").write_text("".join(traceback.format_exception(fault)), "utf-8", "replace")


if __name__ == "__main__":
    scratch, name, path, *seconds = sys.argv[1:]
    warnings.simplefilter("error", RuntimeWarning)  # numpy's would reach the user's terminal
    if seconds:
        fuzz(name, Path(scratch), Path(path), seconds[0])
    else:
        importlib.import_module(f"checks.fuzz.{name}").run(Path(path).read_bytes(), Path(scratch))
        print("No fault.")
