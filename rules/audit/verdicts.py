"""The twelve principles, each as a question put to the evidence."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise, permutations
from math import sqrt
from typing import get_args

from events.base import Value
from events.boss import Band
from rules.audit.evidence import Attack, Evidence
from rules.content import principles as limit

Figures = dict[str, int | float | None]
"""A figure is None if the fight gave nothing to measure."""

LUCK_SIGMAS = 3.5
"""Fair dice stray this many standard deviations in fewer than 1 fight in 4,000."""
ENOUGH_PATTERNS = 12
"""A phase with fewer patterns than this may simply have ended before its new one came up."""


class Verdict(Value, frozen=True):
    principle: int
    title: str
    fair: bool
    figures: Figures
    breaches: tuple[str, ...]


Finding = tuple[Figures, dict[str, object]]
"""The figures, and each possible breach with whether it happened."""


def judge(evidence: Evidence) -> list[Verdict]:
    verdicts = []
    for number, question in enumerate(_QUESTIONS, 1):
        figures, possible = question(evidence)
        breaches = tuple(breach for breach, happened in possible.items() if happened)
        verdicts.append(Verdict(number, limit.TITLES[number], not breaches, figures, breaches))
    return verdicts


def _telegraphs(evidence: Evidence) -> Finding:
    attacks = evidence.attacks
    windups = [attack.windup_ms for attack in attacks]
    kinds = {(a.told.phase, max(s.damage for s in a.told.strikes), a.windup_ms) for a in attacks}
    return {"patterns": len(attacks), "shortestWindupMs": min(windups, default=None)}, {
        f"a wind-up was under {limit.MIN_WINDUP_MS} ms": _under(windups, limit.MIN_WINDUP_MS),
        "a hero was hit without a warning": evidence.counts["hits_unwarned"],
        "a warning lacked a cue": any(
            not (a.told.motion and a.told.sound and a.told.color) for a in attacks
        ),
        "a heavier pattern warned for less time than a lighter one": any(
            phase == other_phase and damage > other_damage and ms < other_ms
            for (phase, damage, ms), (other_phase, other_damage, other_ms) in permutations(kinds, 2)
        ),
    }


def _choice(evidence: Evidence) -> Finding:
    attacks = evidence.attacks
    repeats = [len(list(run)) for _, run in groupby(attack.told.pattern for attack in attacks)]
    figures: Figures = {"longestRepeat": max(repeats, default=None)}
    figures["expectedPct"] = _expected_pct(attacks)
    for band in get_args(Band):
        figures[f"{band}ExpectedPct"] = _expected_pct([a for a in attacks if a.band == band])
    count, expected = len(attacks), sum(attack.band in attack.told.suits for attack in attacks)
    least, most = (pct / 100 for pct in limit.EXPECTED_PCT)

    def luck(share: float) -> float:
        return LUCK_SIGMAS * sqrt(count * share * (1 - share)) + 1

    return figures, {
        "a pattern came three times in a row": _over(repeats, limit.MAX_REPEATS),
        "distance foretold too little": expected < count * least - luck(least),
        "distance foretold everything": expected > count * most + luck(most),
    }


def _view(evidence: Evidence) -> Finding:
    unseen = sum(not attack.in_view for attack in evidence.attacks)
    return {"patternsOutOfView": unseen}, {
        "an attack left the arena or its target's screen": unseen
    }


def _systems(evidence: Evidence) -> Finding:
    counts = evidence.counts
    return {name: counts[name] for name in ("dodges", "parries", "staggers")}, {
        "a hit went through a dodge or a parry": counts["hits_through_guard"]
    }


def _no_sponge(evidence: Evidence) -> Finding:
    starts = [(0, evidence.first_phase), *((t, change.phase) for t, change in evidence.changes)]
    figures: Figures = {"lengthMs": evidence.length_ms}
    for (start, phase), (end, _) in pairwise([*starts, (evidence.length_ms, 0)]):
        figures[f"phase{phase}Ms"] = end - start
    phases = _by_phase(evidence)
    return figures, {
        f"phase {phase} brought no new threat": len(attacks) >= ENOUGH_PATTERNS
        and _outlines(attacks) <= _outlines(phases[phase - 1])
        for phase, attacks in phases.items()
        if phase - 1 in phases
    }


def _hits(evidence: Evidence) -> Finding:
    counts = evidence.counts
    tracked = [100 * a.tracked_ms / max(1, a.told.windup_ms) for a in evidence.attacks]
    figures: Figures = {"hits": len(evidence.hits), "hitsOutsideWarning": counts["hits_outside"]}
    return figures | {"longestTrackingPct": _rounded(max(tracked, default=None))}, {
        "a hero was hit outside the warning": counts["hits_outside"],
        "a blow did not land where and when it was shown": counts["blows_unshown"],
        f"tracking went past {limit.MAX_TRACK_PCT}%": _over(tracked, limit.MAX_TRACK_PCT),
    }


def _cause(evidence: Evidence) -> Finding:
    openings: list[int] = []
    gaps: list[int] = []
    combos = [1] if evidence.attacks else []
    for before, after in pairwise(evidence.attacks):
        is_linked = after.told.combo > 1
        (gaps if is_linked else openings).append(after.t - before.over_at)
        combos.append(combos[-1] + 1 if is_linked else 1)
    figures: Figures = {
        "shortestOpeningMs": min(openings, default=None),
        "shortestComboGapMs": min(gaps, default=None),
        "longestCombo": max(combos, default=None),
        "deaths": evidence.counts["deaths"],
    }
    return figures, {
        f"an opening was under {limit.MIN_OPENING_MS} ms": _under(openings, limit.MIN_OPENING_MS),
        f"patterns came under {limit.MIN_GAP_MS} ms apart": _under(gaps, limit.MIN_GAP_MS),
        f"a combo had over {limit.MAX_COMBO} patterns": _over(combos, limit.MAX_COMBO),
        "a death was not explained": figures["deaths"] != evidence.counts["deaths_explained"],
    }


def _phases(evidence: Evidence) -> Finding:
    steps = [(-1, evidence.first_phase), *((t, change.phase) for t, change in evidence.changes)]
    cues = {
        phase: {cue for attack in attacks for cue in (attack.told.color, attack.told.sound)}
        for phase, attacks in _by_phase(evidence).items()
    }
    return {"firstPhase": steps[0][1], "lastPhase": steps[-1][1]}, {
        "a phase was skipped": any(
            phase != before + 1 or t == then for (then, before), (t, phase) in pairwise(steps)
        ),
        "the cues did not change with the phase": any(
            mine & cues.get(phase - 1, set()) for phase, mine in cues.items()
        ),
    }


def _minions(evidence: Evidence) -> Finding:
    minions = evidence.counts["minions"]
    return {"minions": minions}, {"minions were summoned": minions}


def _flow(evidence: Evidence) -> Finding:
    changes, fetches = [change.duration_ms for _, change in evidence.changes], evidence.fetches_ms
    least, most = limit.TRANSITION_MS
    return {
        "longestPhaseChangeMs": max(changes, default=None),
        "longestFetchMs": max(fetches, default=None),
    }, {
        f"a phase change was under {least} ms": _under(changes, least),
        f"a phase change was over {most} ms": _over(changes, most),
        f"fetching the ball took over {limit.MAX_FETCH_MS} ms": _over(fetches, limit.MAX_FETCH_MS),
    }


def _cost(evidence: Evidence) -> Finding:
    shares = [100 * hit.amount / hit.max_hp for hit in evidence.hits]
    return {
        "largestHit": max((hit.amount for hit in evidence.hits), default=None),
        "largestHitPct": _rounded(max(shares, default=None)),
    }, {f"a hit took over {limit.MAX_HIT_PCT}% of max HP": _over(shares, limit.MAX_HIT_PCT)}


def _identity(evidence: Evidence) -> Finding:
    with_ball = [attack for attack in evidence.attacks if attack.told.uses_ball]
    return {
        "ballPatterns": len({attack.told.pattern for attack in with_ball}),
        "fetches": len(evidence.fetches_ms),
    }, {"the boss used a ball that it did not hold": not all(a.had_ball for a in with_ball)}


_QUESTIONS: tuple[Callable[[Evidence], Finding], ...] = (
    _telegraphs, _choice, _view, _systems, _no_sponge, _hits,
    _cause, _phases, _minions, _flow, _cost, _identity,
)  # fmt: skip


def _under(values: Iterable[float], least: int) -> bool:
    return any(value < least for value in values)


def _over(values: Iterable[float], most: int) -> bool:
    return any(value > most for value in values)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 1)


def _expected_pct(attacks: list[Attack]) -> float | None:
    expected = sum(attack.band in attack.told.suits for attack in attacks)
    return round(100 * expected / len(attacks), 1) if attacks else None


def _by_phase(evidence: Evidence) -> dict[int, list[Attack]]:
    phases = defaultdict(list)
    for attack in evidence.attacks:
        phases[attack.told.phase].append(attack)
    return dict(phases)


def _outlines(attacks: Iterable[Attack]) -> set[tuple[object, ...]]:
    """What the attacks were, without their numbers."""
    return {
        (a.told.pattern, *(s.kind for s in a.told.strikes), *(type(x.shape) for x in a.areas))
        for a in attacks
    }
