"""`sagwan.testing` must pass what is right, and say clearly what is wrong."""

import re
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import pytest
from msgspec import Meta
from msgspec.structs import replace

from gateway.stream_feed import StreamFeed
from persistence.db.writer import Writer
from sagwan import App, Command, Correction, Event, Feature, Letter, Refusal, Value
from sagwan.testing import START, Game, Refused, given, given_match, simulate

HOUR_MS = 3_600_000


class Farm(Value):
    crops: int = 0
    ripe_at: int | None = None
    note: Any = None


class Sow(Command):
    hours: Annotated[int, Meta(ge=0)] = 1


class Give(Command):
    to: str


class Slip(Command):
    mistake: str


class SetCrops(Correction):
    crops: int


class Gift(Letter):
    crops: int


class Stray(Letter):
    pass


class Sown(Event):
    ripe_at: int


class Counted(Event):
    change: int


class Reaped(Event):
    pass


class Noted(Event):
    pass


class Undeclared(Event):
    pass


class Race(Value):
    head_start: int = 0


class Led(Event):
    by: int


farm = Feature("farm", state=Farm, owner="player")
farm.event(Sown)(lambda state, event: replace(state, ripe_at=event.ripe_at))
farm.event(Reaped)(lambda state, _: Farm(state.crops + 1))
farm.event(Counted)(lambda state, event: replace(state, crops=state.crops + event.change))
farm.event(Noted)(lambda state, _: replace(state, note=(1, 2)))
farm.command(Sow)(lambda _, command, context: [Sown(context.now + command.hours * HOUR_MS)])
farm.timer(lambda state: state.ripe_at)(lambda state, _: [Reaped()] if state.crops < 99 else [])
farm.letter(Gift)(lambda _, gift, __: [Counted(gift.crops)])
farm.bounce(Gift)(lambda _, gift, __: [Counted(gift.crops)])
farm.correction(SetCrops)(lambda state, wanted, _: [Counted(wanted.crops - state.crops)])
race = farm.mode("race", Race, max_players=2)
race.event(Led)(lambda _, event: Race(event.by))
race.start(lambda _, context: [Led(context.states[context.player_id].crops)])


@farm.command(Give)
def give(state, command, context):
    return [farm.send(command.to, Gift(1)), Counted(-1)] if state.crops else Refusal("NO_CROPS")


@farm.command(Slip)
def slip(state, command, context):
    return {
        "event": [Undeclared()],
        "field": [Counted("one")],
        "letter": [farm.send("joon", Stray())],
        "state": [Noted()],
    }[command.mistake]


app = App(farm)


def test_it_loads_neither_the_built_in_game_nor_a_test_framework():
    unwanted = {"sagwan.game", "rules.hero", "events.hero", "pytest", "hypothesis", "tests"}
    program = f"import sys, sagwan.testing; print({unwanted} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_scenario_goes_on_from_each_decision():
    mine = given(app, farm, id="mina").when(Sow(2), now=5).then(Sown(5 + 2 * HOUR_MS))
    mine.when_due().then(Reaped())
    mine.when(Give("joon")).then(Counted(-1), gift := farm.send("joon", Gift(1)))
    mine.when(Give("joon")).then_refused("NO_CROPS")
    mine.when_bounced(gift, "NOT_FOUND").then(Counted(1))
    mine.when(Gift(2), sender="farm-joon").when(SetCrops(7)).then(Counted(4))
    mine.when(Sow(), player="joon").then_refused("FORBIDDEN")
    mine.when(Sow(-1)).then_refused("BAD_MESSAGE")
    assert mine.state == mine.view() == Farm(7)


def test_a_scenario_sees_the_letters_of_other_features_reactions():
    tithe = Feature("tithe")
    tithe.reaction(Reaped)(lambda *_: [farm.send("lord", Gift(1))])
    given(App(farm, tithe), farm, Sown(0)).when_due().then(Reaped(), farm.send("lord", Gift(1)))


@pytest.mark.parametrize(
    ("crops", "then", "words"),
    [
        (
            0,
            lambda it: it.then(),
            "expected\n  nothing\nbut got\n  the refusal NO_CROPS: No crops.",
        ),
        (0, lambda it: it.then_refused("OTHER"), "expected\n  the refusal OTHER\nbut got\n  the"),
        (1, lambda it: it.then_refused("NO_CROPS"), "but got\n  Counted"),
        (1, lambda it: it.then(Counted(-1)), r"Gift\(crops=1\) to farm-joon"),
        (1, lambda it: it.when_due(), "no timer is set"),
        (100, lambda it: it.when(Sow()).when_due(), "must move its time"),
    ],
)
def test_a_wrong_expectation_says_what_happened(crops, then, words):
    with pytest.raises(AssertionError, match=words):
        then(given(app, farm, Counted(crops)).when(Give("joon")))


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("event", "not an event that a feature of this app declares"),
        ("field", "does not fit its type"),
        ("letter", "nothing in this app takes Stray"),
        ("state", r"a snapshot would turn .*\(1, 2\).* into .*\[1, 2\]"),
    ],
)
def test_a_scenario_catches_what_the_engine_could_not_store(mistake, words):
    with pytest.raises(TypeError, match=words):
        given(app, farm).when(Slip(mistake))


def test_a_match_starts_with_its_players_own_states():
    given_match(app, race, ["mina"]).then(Led(0))
    match = given_match(app, race, ["mina", "joon"], states={"mina": Farm(3)}).then(Led(3))
    assert match.state == match.view("joon") == Race(3)
    with pytest.raises(ValueError, match="c cannot take a seat"):
        given_match(app, race, ["a", "b", "c"])


def test_timers_run_on_the_virtual_clock_also_after_downtime():
    with Game(app) as game:
        mina = game.player("Mina")
        ripe_at = mina.send(Sow(24 * 365))["farm"]["ripeAt"]
        assert ripe_at == pytest.approx(START + 24 * 365 * HOUR_MS, abs=1000)
        game.skip((ripe_at - game.now) / 1000 - 10)
        assert not game.history.events(Reaped)
        game.advance(10)
        assert game.history.commits[farm.stream(mina.id)][-1].at == pytest.approx(ripe_at, abs=5)

        mina.send(Sow(1))
        game.kill()
        game.skip(7200)
        assert game.history.states(farm)[mina.id].crops == 1
        game.restart()
        assert mina.views[farm.stream(mina.id)]["crops"] == 2


def test_a_call_returns_once_its_letters_have_arrived():
    with Game(app) as game:
        mina, joon = game.player("Mina"), game.player("Joon")
        game.correct(farm, mina.id, SetCrops(1))
        mina.send(Give(joon.id))
        assert joon.events() == [{"type": "Counted", "change": 1}]
        assert joon.events() == []
        with pytest.raises(Refused, match="NO_CROPS"):
            mina.send(Give(joon.id))
        with pytest.raises(Refused, match="NOT_FOUND"):
            game.staff("/v1/staff/players/nobody")


def test_an_exception_in_a_rule_comes_out_of_the_call_and_the_game_goes_on():
    with Game(app) as game:
        mina = game.player("Mina")
        with pytest.raises(KeyError, match="unheard of"):
            mina.send(Slip("unheard of"))
        assert mina.send(Sow())["farm"]["ripeAt"]


async def farming(bot):
    bot.notes.setdefault("farmers", {"nobody": None})[bot.id] = None
    await bot.send(Sow(0))
    await bot.send(Give(bot.rng.choice(list(bot.notes["farmers"]))))


def no_crop_is_lost(history):
    assert sum(one.crops for one in history.states(farm).values()) == len(history.events(Reaped))


def test_a_seed_repeats_its_run():
    first, second = (simulate(app, farming, [no_crop_is_lost], seeds=[2], nodes=3) for _ in "12")
    assert first == second
    assert first["LetterBounced"]


def test_a_broken_invariant_names_its_seed(monkeypatch):
    monkeypatch.setitem(farm.undoings, Gift, lambda *_: [])
    words = r"(?s)Seed 7 failed:\n  no_crop_is_lost does not hold.*seeds=\[7\], nodes=1"
    with pytest.raises(AssertionError, match=words):
        simulate(app, farming, [no_crop_is_lost], seeds=[7])
    with pytest.raises(AssertionError, match="<lambda> does not hold"):
        simulate(app, farming, [lambda _: False], seeds=1, players=1)


def test_an_exception_in_a_rule_fails_a_simulation_with_its_traceback():
    with pytest.raises(AssertionError, match="KeyError") as failure:
        simulate(app, lambda bot: bot.send(Slip("unheard of")), players=1, recovery_s=1)
    assert isinstance(failure.value.__cause__, KeyError)


def fold_with_a_counter_of_its_own(plant):
    calls = count()
    plant.setitem(farm.folds, Reaped, lambda state, _: Farm(state.crops + 1, note=next(calls)))


def answer_before_the_disk(plant):
    async def hasty(self, changes):
        write(self, changes).add_done_callback(lambda done: done.exception())

    write = Writer.write
    plant.setattr(Writer, "write", hasty)


def send_no_new_views(plant):
    plant.setattr(StreamFeed, "on_commit", lambda *_: None)


@pytest.mark.parametrize(
    ("bug", "words"),
    [
        (fold_with_a_counter_of_its_own, "but the log has"),
        (answer_before_the_disk, r"acked \S+ is in the log at \[\]"),
        (send_no_new_views, "but the log has"),
    ],
)
def test_the_engines_own_checks_cover_a_studios_streams(monkeypatch, bug, words):
    bug(monkeypatch)
    with pytest.raises(AssertionError, match=words):
        simulate(app, farming, players=2)


def test_the_manuals_examples_pass_in_a_new_project(sagwan, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/testing.md").read_text("utf-8")
    sagwan("new", str(tmp_path))
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "test_manual.py").write_text("\n".join(examples), "utf-8")

    command = [sys.executable, "-m", "pytest", "test_manual.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert f" {len(examples)} passed" in done.stdout, done.stdout
