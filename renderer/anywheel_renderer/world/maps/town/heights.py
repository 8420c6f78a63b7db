"""Takes streets over and under each other, and leaves the rest of the town on the ground."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.height_rules import Heights, Rules
from anywheel_renderer.world.maps.town.overlaps import SPACING_M, TOUCHING_M, Overlaps, Samples, find_overlaps
from anywheel_renderer.world.maps.town.street_graph import Segment, components, parts, without_blind_tunnels
from anywheel_renderer.world.maps.town.town_map import LEVEL_M

GRADES = (0.09, 0.12, 0.16)
"""A ramp is steepened only where the gentler grade does not fit."""
_PARALLEL = 0.96  # the cosine within which overlapping streets can climb side by side
_SHORTEST_TUNNEL_M = 40.0  # a shorter one stays on the ground, unless a street crosses it
_SMOOTHING_PASSES = 8

Profile = tuple[Array, Array]
"""Stations along a segment, and its heights there."""


def find_heights(segments: Sequence[Segment]) -> tuple[list[Segment], list[Profile]]:
    """The segments that can be made drivable, and their heights."""
    kept = without_blind_tunnels(segments)
    while any(segment.level for segment in kept):
        levels = _Levels(kept)
        hopeless = levels.reconcile()
        if not hopeless:
            z, samples = levels.solve(), levels.samples
            hopeless = set(samples.segment[samples.dead_ends[np.abs(z[samples.dead_ends]) > 0.3]].tolist())
            if not hopeless:
                return kept, list(zip(samples.stations, np.split(z, samples.first[1:]), strict=True))
            # A street that ends in the air or in a pit goes, back to its last junction.
            strands = samples.strand[samples.first]
            off = np.maximum.reduceat(np.abs(z), samples.first) > 0.3
            hopeless = set(np.flatnonzero(off & np.isin(strands, strands[list(hopeless)])).tolist())
        kept = without_blind_tunnels([segment for i, segment in enumerate(kept) if i not in hopeless])
    kept = kept or list(segments)  # a map of nothing but tunnels is brought to the surface
    return kept, [(np.zeros(1), np.zeros(1)) for _ in kept]


class _Levels:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self.samples = Samples(segments)
        self._overlaps: Overlaps = find_overlaps(self.samples)
        self._grade = np.full(len(self.samples.point), GRADES[0])
        self._write_rules()
        # Where there is room, a ramp eases into what smoothing may not touch.
        here, there = self.samples.links
        fixed = self._fixed() & (self.samples.ease > 0.0)
        edge = self._mask(self.samples.links[:, fixed[here] != fixed[there]].ravel())
        self._grade[there[edge[here]]] *= 0.7
        self._grade[edge] = GRADES[0] * 0.3
        self._write_rules()

    def _write_rules(self) -> None:
        """Three sorts, in this order: one street is under another, beside another, or runs on."""
        samples, pairs = self.samples, self._overlaps
        self._over = np.flatnonzero(pairs.above > 0)
        itself = pairs.joined & (samples.strand[pairs.a] == samples.strand[pairs.b])
        tied = (pairs.above == 0) & (pairs.joined | (pairs.gap_m < TOUCHING_M)) & ~itself
        a, b = pairs.a[tied], pairs.b[tied]
        turn = (samples.along[a] * samples.along[b].conj()).real
        way = samples.along[a] + np.sign(turn) * samples.along[b]
        beside = np.abs(((samples.point[a] - samples.point[b]) * way.conj()).real) / 2
        beside *= np.abs(turn) > _PARALLEL
        nearest = beside < 0.6 * SPACING_M
        self._ties = np.array([a[nearest], b[nearest]])
        here, there = samples.links
        a, b = np.hstack([self._ties, samples.links])
        run_m = np.append(beside[nearest], np.abs(samples.point[here] - samples.point[there]))
        run_m *= np.minimum(samples.ease[a], samples.ease[b])
        self._run_m = np.append(np.zeros(len(self._over)), run_m)
        rise_m = run_m * np.maximum(self._grade[a], self._grade[b])
        self._rules = Rules(
            len(samples.point),
            np.append(pairs.a[self._over], a),
            np.append(pairs.b[self._over], b),
            np.append(np.full(len(self._over), -LEVEL_M), rise_m),
        )

    def reconcile(self) -> set[int]:
        """Steepen ramps, and level streets that only brush each other. Returns the segments that must go."""
        hopeless: set[int] = set()
        while not hopeless and (conflicts := self._rules.conflicts()):
            for conflict in conflicts:
                hopeless |= self._give_way(np.array(conflict), hopeless)
            self._write_rules()
        return hopeless

    def _give_way(self, conflict: Array, gone: set[int]) -> set[int]:
        samples, pairs, rules = self.samples, self._overlaps, self._rules
        touched = np.append(rules.a[conflict], rules.b[conflict])
        if gone.intersection(samples.segment[touched].tolist()):
            return set()
        stacked = self._over[conflict[conflict < len(self._over)]]
        run_m = self._run_m[conflict].sum()
        for grade in GRADES:
            if grade * run_m > LEVEL_M * len(stacked) > rules.rise_m[conflict].clip(0).sum() and (
                self._grade[touched].min() < grade
            ):
                ramps = np.isin(samples.segment, samples.segment[touched])
                self._grade[ramps] = np.maximum(self._grade[ramps], grade)
                return set()
        for patch in np.unique(pairs.patch[stacked]):
            within = np.flatnonzero(pairs.patch == patch)
            a, b = pairs.a[within], pairs.b[within]
            if np.abs(samples.point[a] - samples.point[b]).min() > SPACING_M:
                count = len(samples.point)
                pairs.above[within] = 0
                pairs.above[np.searchsorted(pairs.a * count + pairs.b, b * count + a)] = 0
                return set()
        crossing = samples.segment[np.append(pairs.a[stacked], pairs.b[stacked])].tolist()
        return {max(crossing, key=self._expendable)}

    def _expendable(self, i: int) -> tuple[float, float]:
        segment = self._segments[i]
        return segment.way.rank + (1.5 if segment.level else 0.0), -segment.length_m

    def solve(self) -> Array:
        """Ramps that would take junctions off the ground are made steeper, so that they take fewer."""
        z, anchor = self._fit()
        a, b = self.samples.links
        off = np.abs(z) > 0.01
        ramp = components(len(z), a[off[a] & off[b]], b[off[a] & off[b]])
        steeper = np.isin(ramp, ramp[off & anchor]) & (self._grade < GRADES[1])
        if steeper.any():
            self._grade[steeper] *= GRADES[1] / GRADES[0]
            self._write_rules()
            z, _ = self._fit()
        return self._smoothed(z)

    def _fit(self) -> tuple[Array, Array]:
        """The heights, and which samples are junctions or ends that belong on the ground."""
        samples, rules = self.samples, self._rules
        upper, lower = rules.a[: len(self._over)], rules.b[: len(self._over)]
        structure = np.array([segment.way.structure for segment in self._segments])[samples.segment]
        tunnel, bridge = structure == "tunnel", structure == "bridge"
        whole = parts(self._segments, lambda segment: segment.way.structure)[samples.segment]
        sunken = samples.level[lower] < 0
        anchor = samples.ease == 0.0
        anchor[samples.dead_ends] = True
        anchor &= ~tunnel & ~bridge
        everything = np.ones(rules.count, dtype=bool)

        heights = Heights(rules)
        heights.at_most(tunnel | self._mask(upper[sunken & ~bridge[upper]]), 0.0)
        heights.at_least(anchor | bridge | self._mask(lower[~sunken]), 0.0)
        heights.at_most(anchor, 0.0)
        # With the junctions fixed, tunnels and flyovers keep to their level wherever they can reach it.
        long = np.bincount(whole)[whole] * SPACING_M > _SHORTEST_TUNNEL_M
        heights.at_most(tunnel & long & (heights.low <= -LEVEL_M), -LEVEL_M)
        flyover = bridge & np.isin(whole, whole[upper[~sunken]])
        heights.at_least(flyover & (heights.high >= LEVEL_M), LEVEL_M)
        heights.at_least(everything, 0.0)
        heights.at_most(everything, 0.0)
        return heights.high, anchor

    def _mask(self, chosen: Array) -> Array:
        mask: Array = np.bincount(chosen, minlength=self._rules.count) > 0
        return mask

    def _fixed(self) -> Array:
        """The samples that are in a junction, over or under a street, or where streets meet at an angle."""
        samples, rules = self.samples, self._rules
        held = (rules.rise_m < 0.0) | (self._run_m == 0.0) & (
            samples.strand[rules.a] != samples.strand[rules.b]
        )
        fixed: Array = self._mask(np.append(rules.a[held], rules.b[held])) | (samples.ease == 0.0)
        return fixed

    def _smoothed(self, z: Array) -> Array:
        """Round the crests and dips, and draw streets that climb side by side to one height."""
        samples, count = self.samples, self._rules.count
        a, b = samples.links
        joint = samples.segment[a] != samples.segment[b]
        node = np.arange(count)
        np.minimum.at(node, a[joint], b[joint])
        free = ~self._mask(node[self._fixed() | self._mask(samples.dead_ends)])
        step = (samples.point[b] - samples.point[a])[~joint]
        a, b, weight = node[a[~joint]], node[b[~joint]], 1 / np.maximum(np.abs(step), 1e-3)
        total = np.maximum(np.bincount(a, weight, count), 1e-9)
        give = free * np.where(self._mask(a[~free[b]]), 0.1, 0.5)  # or the kink would move to what is fixed
        forward = np.sign((step * samples.along[a].conj()).real)
        mine, other = node[self._ties]
        past_m = ((samples.point[mine] - samples.point[other]) * samples.along[other].conj()).real
        partners = 1 + np.bincount(mine, minlength=count)
        for _ in range(_SMOOTHING_PASSES):
            z = z + give * (np.bincount(a, weight * z[b], count) / total - z)
            grade = np.bincount(a, (z[b] - z[a]) * weight * forward, count) / 2
            z = np.where(free, (z + np.bincount(mine, z[other] + grade[other] * past_m, count)) / partners, z)
        most_m = np.maximum(np.maximum(self._grade[a], self._grade[b]), GRADES[1]) / weight
        for _ in range(4 * _SMOOTHING_PASSES):  # drawing them together can have made a stretch too steep
            rise_m = z[b] - z[a]
            z += free * np.bincount(a, rise_m - np.clip(rise_m, -most_m, most_m), count) / 2
        return np.where(np.abs(z[node]) < 0.01, 0.0, z[node])
