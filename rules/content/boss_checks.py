"""Which of the principles a boss's content breaks, as far as that can be told without a fight."""

from collections.abc import Iterator
from itertools import combinations, pairwise, permutations
from typing import get_args

from msgspec.structs import asdict

from events.boss import Band
from rules.content import principles as limit
from rules.content.boss import Bosses, BossSheet, Form, Hurl, Pattern

Flaw = tuple[str, str]
"""A dotted key, and what is wrong there."""


def flaws(bosses: Bosses) -> Iterator[Flaw]:
    if bosses.opponent not in bosses.roster:
        yield "opponent", f"there is no boss {bosses.opponent!r} in the roster"
    for sheet in bosses.roster.values():
        for check in (_pace, _choice, _phases, _danger, _identity, _patterns):
            for key, message in check(sheet):
                yield f"roster.{sheet.id}.{key}", message


def _breaks(number: int, key: str, how: str) -> Flaw:
    return key, f"breaks principle {number} ({limit.TITLES[number]}): {how}"


def _pace(sheet: BossSheet) -> Iterator[Flaw]:
    shortest, longest = limit.TRANSITION_MS
    if not shortest <= sheet.transition_ms <= longest:
        how = f"a phase change takes {shortest} to {longest} ms, not {sheet.transition_ms}"
        yield _breaks(10, "transition_ms", how)
    if not limit.MIN_OPENING_MS <= sheet.max_fetch_ms <= limit.MAX_FETCH_MS:
        how = f"fetching the ball takes {limit.MIN_OPENING_MS} to {limit.MAX_FETCH_MS} ms"
        yield _breaks(10, "max_fetch_ms", how)
    if sheet.max_combo > limit.MAX_COMBO:
        yield _breaks(7, "max_combo", f"a combo is at most {limit.MAX_COMBO} patterns")
    if sheet.combo_gap_ms < limit.MIN_GAP_MS:
        yield _breaks(7, "combo_gap_ms", f"patterns are at least {limit.MIN_GAP_MS} ms apart")
    openings = {f"phases[{n}].rest_ms": one.rest_ms for n, one in enumerate(sheet.phases, 1)}
    for key, ms in (openings | {"stagger.duration_ms": sheet.stagger.duration_ms}).items():
        if ms < limit.MIN_OPENING_MS:
            yield _breaks(7, key, f"an opening lasts at least {limit.MIN_OPENING_MS} ms, not {ms}")
    if sheet.max_hit_pct > limit.MAX_HIT_PCT:
        yield _breaks(11, "max_hit_pct", f"a hit takes at most {limit.MAX_HIT_PCT}% of max HP")
    if not (sheet.stagger.per_parry and sheet.stagger.per_stun_second):
        yield _breaks(4, "stagger", "parries and stuns must both fill the gauge")


def _choice(sheet: BossSheet) -> Iterator[Flaw]:
    least, most = limit.EXPECTED_PCT
    if not least <= sheet.choice.expected_pct <= most:
        how = f"distance picks the group {least} to {most}% of the time"
        yield _breaks(2, "choice.expected_pct", how)
    if sheet.choice.mid_px <= sheet.choice.close_px:
        yield "choice.mid_px", f"must be more than close_px, {sheet.choice.close_px}"
    for phase in range(1, len(sheet.phases) + 1):
        pool = [sheet.patterns[id] for id in sheet.forms_in(phase)]
        for band in get_args(Band):
            suited = sum(band in pattern.weights for pattern in pool)
            if suited in (0, len(pool)):
                which = "every" if suited else "no"
                how = f"in phase {phase}, {which} pattern has a weight for {band}"
                yield _breaks(2, "patterns", f"{how}, so that distance foretells nothing")


def _phases(sheet: BossSheet) -> Iterator[Flaw]:
    for phase, (before, after) in enumerate(pairwise(sheet.phases), 2):
        key, old, new = f"phases[{phase}]", sheet.forms_in(phase - 1), sheet.forms_in(phase)
        if not sheet.new_in(phase):
            how = "it only changes numbers; add a pattern, or give one other blows"
            yield _breaks(5, key, how)
            yield _breaks(8, key, how)
        elif phase == 3 and new.keys() == old.keys():
            yield _breaks(8, key, "the third phase needs a pattern of its own")
        for name, value in asdict(after.look).items():
            if value == getattr(before.look, name):
                number = 1 if name in ("warning", "tone") else 8
                yield _breaks(number, f"{key}.look.{name}", "it must change with the phase")


def _danger(sheet: BossSheet) -> Iterator[Flaw]:
    for phase in range(1, len(sheet.phases) + 1):
        for (id, heavy), (other, light) in permutations(sheet.forms_in(phase).items(), 2):
            least, most = heavy.windup_ms - heavy.variance_ms, light.windup_ms + light.variance_ms
            is_new = phase in (heavy.from_phase, light.from_phase)
            if is_new and heavy.damage > light.damage and least < most:
                how = f"in phase {phase} it hurts more than {other}, but may warn for less time"
                yield _breaks(1, f"patterns.{id}", f"{how} ({least} ms against {most})")
    for one, two in combinations(sheet.patterns.values(), 2):
        for cue in ("motion", "sound"):
            if getattr(one, cue) == getattr(two, cue):
                yield _breaks(1, f"patterns.{two.id}.{cue}", f"{one.id} has the same {cue}")


def _identity(sheet: BossSheet) -> Iterator[Flaw]:
    """A boss need have no ball. If it has one, enough of its patterns must use it."""
    if 0 < sum(one.uses_ball for one in sheet.patterns.values()) < limit.MIN_BALL_PATTERNS:
        how = f"the ball takes part in at least {limit.MIN_BALL_PATTERNS} patterns"
        yield _breaks(12, "patterns", how)


def _patterns(sheet: BossSheet) -> Iterator[Flaw]:
    for pattern in sheet.patterns.values():
        key = f"patterns.{pattern.id}"
        if pattern.track_pct > limit.MAX_TRACK_PCT:
            how = f"tracking ends by {limit.MAX_TRACK_PCT}% of the wind-up"
            yield _breaks(6, f"{key}.track_pct", how)
        for number, form in enumerate(pattern.forms, 1):
            where = f"{key}.forms[{number}]"
            if form.from_phase > len(sheet.phases):
                yield f"{where}.from_phase", f"there are only {len(sheet.phases)} phases"
            elif pattern.form_in(form.from_phase) is not form:
                yield f"{where}.from_phase", "an earlier form begins in the same phase"
            yield from _form(where, pattern, form)


def _form(key: str, pattern: Pattern, form: Form) -> Iterator[Flaw]:
    if (shortest := form.windup_ms - form.variance_ms) < limit.MIN_WINDUP_MS:
        how = f"the wind-up can be {shortest} ms, and must be at least {limit.MIN_WINDUP_MS}"
        yield _breaks(1, f"{key}.windup_ms", how)
    for number, blow in enumerate(form.blows, 1):
        where = f"{key}.blows[{number}]"
        if not limit.covers(blow.shown, blow.hit):
            yield _breaks(6, f"{where}.hit", "the area that hits must lie inside the one shown")
        harmless_ms = blow.after_ms + (blow.travel_ms if isinstance(blow, Hurl) else 0)
        if number > 1 and harmless_ms < limit.MIN_GAP_MS:
            how = f"blows are at least {limit.MIN_GAP_MS} ms apart"
            yield _breaks(7, f"{where}.after_ms", how)
        if isinstance(blow, Hurl) and not pattern.uses_ball:
            yield _breaks(12, where, "a pattern that hurls the ball must set uses_ball")
