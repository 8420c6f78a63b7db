"""Which ways lead on for ever, so that a car on them never meets a dead end."""

from collections.abc import Iterable, Sequence

import numpy as np

from anywheel_renderer.drive.traffic.ways import Way
from anywheel_renderer.geometry.arrays import Array

_CIRCUIT_SHARE, _CIRCUIT_M = 0.3, 1500.0  # cars would pile up in a circuit that is smaller than both


def endless(ways: Sequence[Way], allowed: Array) -> Array:
    """Whether each way leads, over allowed ways, to a set of streets in which a car can go round."""
    ahead, behind = _graph(ways, allowed)
    circuits = [it for it in _components(ahead, behind) if len(it) > 1 or it[0] in ahead[it[0]]]
    lengths_m = [sum(ways[i].length_m for i in circuit) for circuit in circuits]
    least_m = min(_CIRCUIT_SHARE * max(lengths_m, default=0.0), _CIRCUIT_M)
    large = (circuit[0] for circuit, length_m in zip(circuits, lengths_m, strict=True) if length_m >= least_m)
    return leading_to(ways, allowed, large)


def leading_to(ways: Sequence[Way], allowed: Array, goals: Iterable[int]) -> Array:
    found = np.zeros(len(ways), bool)
    found[_flood((i for i in goals if allowed[i]), _graph(ways, allowed)[1], set())] = True
    return found


def _graph(ways: Sequence[Way], allowed: Array) -> tuple[list[list[int]], list[list[int]]]:
    """For each way, those that follow it and those that it follows."""
    ahead = [[j for j in way.exits if allowed[j] and allowed[i]] for i, way in enumerate(ways)]
    behind: list[list[int]] = [[] for _ in ways]
    for i, exits in enumerate(ahead):
        for j in exits:
            behind[j].append(i)
    return ahead, behind


def _components(ahead: list[list[int]], behind: list[list[int]]) -> list[list[int]]:
    """The strongly connected ones, by Kosaraju's algorithm. A drive loads no graph library."""
    finished, seen = [], set()
    stack = [(i, False) for i in range(len(ahead))]
    while stack:
        i, done = stack.pop()
        if done:
            finished.append(i)
        elif i not in seen:
            seen.add(i)
            stack += [(i, True), *((j, False) for j in ahead[i])]
    seen = set()
    return [_flood([i], behind, seen) for i in reversed(finished) if i not in seen]


def _flood(starts: Iterable[int], edges: list[list[int]], seen: set[int]) -> list[int]:
    found = list(starts)
    seen.update(found)
    for i in found:
        fresh = [j for j in edges[i] if j not in seen]
        seen.update(fresh)
        found += fresh
    return found
