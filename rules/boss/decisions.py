"""What the boss does with each report from its room."""

from events.base import Event
from events.boss import BOSS, BossAwoke, BossOpened, ComboLinked, PhaseChanged, Pursued, Shaken
from events.combat import Damaged, Died, Struck
from rules.boss import habits, telegraphs
from rules.boss.choice import choose
from rules.boss.state import Boss
from rules.boss.turn import Report, Turn
from rules.combat.clock import TICK_MS, on_tick
from rules.combat.geometry import distance
from rules.content import Content


def decide(boss: Boss | None, report: Report, content: Content) -> list[Event]:
    turn = Turn(boss or _awakening(report, content), report, content)
    for hit in report.hits:
        _take(turn, hit)
    if turn.boss.stance != "dead":
        _shake(turn, report.hits)
        habits.glance(turn)
        _act(turn)
    return turn.events


def is_idle(boss: Boss, report: Report) -> bool:
    """Whether `decide` is sure to give no events, as it is on most ticks."""
    t, lair = report.t, report.fight.progress
    if report.hits or t - TICK_MS in lair.parried_at.values():
        return False
    if report.sheet is None or t % report.sheet.choice.glance_ms == 0:
        return False
    return t < boss.until and (boss.attack is None or not telegraphs.tracks(boss, boss.attack, t))


def _awakening(report: Report, content: Content) -> BossAwoke:
    lair, max_hp = report.fight.progress, report.fight.bodies[BOSS].max_hp
    sheet = report.sheet or content.boss.roster[lair.boss]
    shares = [phase.hp for phase in sheet.phases]
    marks = [max_hp * sum(shares[done:]) // sum(shares) for done in range(len(shares) + 1)]
    return BossAwoke(
        boss=sheet.id,
        phase=lair.first_phase,
        hp=marks[lair.first_phase - 1],
        max_hp=max_hp,
        floors=tuple(marks[1:]),
        max_stagger=max(1, sheet.stagger.gauge * max_hp // sum(shares)),
        close_px=sheet.choice.close_px,
        mid_px=sheet.choice.mid_px,
        screen=content.combat.screen,
        until=report.t + sheet.waking_ms,
    )


def _take(turn: Turn, hit: Struck) -> None:
    """Damage stops at the HP that ends the phase, and later hits of that tick do nothing."""
    boss = turn.boss
    if not hit.amount or boss.stance == "dead" or _is_changing(turn):
        return
    floor, is_last = boss.floors[boss.phase - 1], boss.phase == len(boss.floors)
    hp = max(floor, boss.hp - hit.amount)
    amount = hit.amount if is_last else boss.hp - hp
    turn.emit(Damaged(hit.source, BOSS, amount, hp, boss.max_hp, hit.cause, hit.crit))
    if hp == floor and is_last:
        turn.emit(Died(hit.source, BOSS, hit.cause))
    elif hp == floor:
        turn.emit(PhaseChanged(boss.phase + 1, turn.sheet.transition_ms))


def _is_changing(turn: Turn) -> bool:
    return turn.boss.stance == "changing" and turn.t < turn.boss.until


def _shake(turn: Turn, hits: tuple[Struck, ...]) -> None:
    boss, stagger = turn.boss, turn.sheet.stagger
    if boss.stance in ("stagger", "changing"):
        return
    # Blows land after the boss has answered, so it hears of a parry on the tick after.
    parries = sum(at == turn.t - TICK_MS for at in turn.lair.parried_at.values())
    gain = parries * stagger.per_parry
    gain += sum(hit.amount + hit.stun_ms * stagger.per_stun_second // 1000 for hit in hits)
    if boss.stagger + gain >= boss.max_stagger:
        turn.emit(BossOpened("stagger", turn.t + stagger.duration_ms))
    elif gain:
        turn.emit(Shaken(boss.stagger + gain))


def _act(turn: Turn) -> None:
    boss = turn.boss
    if boss.attack is not None:
        if turn.t > boss.until:  # The last blow lands at `until`, after the boss has answered.
            _follow_up(turn)
        else:
            telegraphs.track(turn, boss.attack)
    elif turn.t < boss.until:
        return
    elif boss.stance == "linking":
        if not _attack(turn):
            _open(turn)
    elif turn.lair.ball is not None:
        _open(turn)
    elif not _attack(turn):
        _pursue(turn)


def _follow_up(turn: Turn) -> None:
    boss, sheet = turn.boss, turn.sheet
    wants_more = turn.roll("combo", 100) < sheet.phases[boss.phase - 1].combo_pct
    if wants_more and boss.combo < sheet.max_combo:
        turn.emit(ComboLinked(turn.t + sheet.combo_gap_ms))
    else:
        _open(turn)


def _open(turn: Turn) -> None:
    """Rests, or fetches the ball. A long way makes it hurry rather than keep players waiting."""
    sheet, ball = turn.sheet, turn.lair.ball
    rest_ms = sheet.phases[turn.boss.phase - 1].rest_ms
    if ball is None:
        turn.emit(BossOpened("rest", turn.t + rest_ms))
    else:
        walk_ms = on_tick(distance(turn.here, ball.place(ball.until)) * 1000 // sheet.speed)
        turn.emit(BossOpened("fetch", turn.t + min(max(walk_ms, rest_ms), sheet.max_fetch_ms)))


def _attack(turn: Turn) -> bool:
    """Only a hero who can see the boss is attacked, and a combo stays with one if it can."""
    watching = [hero for hero in turn.heroes if turn.is_seen_by(hero)]
    if not watching:
        return False
    same = [hero for hero in watching if turn.boss.combo and hero.id == turn.boss.target]
    target = same[0] if same else watching[turn.roll("target", len(watching))]
    reading = habits.habits_of(turn, target)
    pattern = choose(turn, habits.band_of(turn, target), reading)
    if pattern is not None:
        telegraphs.telegraph(turn, pattern, target, reading)
    return pattern is not None


def _pursue(turn: Turn) -> None:
    here, boss = turn.here, turn.boss
    nearest = min(turn.heroes, key=lambda hero: distance(here, turn.place(hero)), default=None)
    if nearest is not None and (boss.stance, boss.target) != ("pursuing", nearest.id):
        turn.emit(Pursued(nearest.id))
