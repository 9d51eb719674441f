"""The built-in game in a storm, with defects and a lost standby beside the usual faults."""

from contextlib import ExitStack

from msgspec.structs import replace

from sagwan.testing.simulator.processes import outside
from sagwan.testing.simulator.storm import STORM_S, Storm, run_seed
from sagwan.testing.simulator.witness import Witness
from tests.faults.simulator.checks import counts_in, problems_in
from tests.faults.simulator.defects import Defects
from tests.faults.simulator.players import Player
from tests.support.short_content import short_content

DEFECTS = ("bad letter", "letter to nobody", "failing tick", "older release")


class HeroWitness(Witness):
    writes = (
        *Witness.writes,
        *("create_hero", "spend_sp", "reset_sp", "advancement_request"),
        *("use_skill", "pick_card", "choose_awakening"),
    )
    reads = (*Witness.reads, "get_hero")
    versioned = {**Witness.versioned, "hero": "hero", "heroes": "hero"}  # noqa: RUF012


class Heroes(Storm):
    witness_type = HeroWitness

    def __init__(self, disk, seed, nodes, chances):
        later = short_content(xp_per_enemy=35)
        dearer = {id: replace(one, prices=(70, 90)) for id, one in later.traits.items()}
        contents = short_content(), replace(later, traits=dearer, version="0" * 11 + "1")
        super().__init__(disk, seed, nodes, contents, chances)
        self.defects = Defects(self)
        party = ("arena", "boss")[seed % 2]
        modes = [party] * self.weather.rng.randint(2, 3) + ["survivor"] * (seed % 3 == 0)
        self.players = [Player(self, number, mode) for number, mode in enumerate(modes)]

    async def run(self):
        with ExitStack() as stack:
            self.defects.plant(stack)
            return await super().run()

    async def live(self, player):
        await player.live()

    async def rage(self):
        rng = self.weather.rng
        for defect in rng.sample(DEFECTS, rng.choice((0, 1, 2))):
            outside(rng.uniform(1, STORM_S - 1), self._show, defect)
        if self.seed % 5 == 0:
            outside(rng.uniform(2, STORM_S - 3), self.lose_the_standby)
        await super().rage()

    def lose_the_standby(self):
        if all(player.pilot for player in self.players):  # Their script needs their first hero.
            super().lose_the_standby()

    def note_error(self, what, error):
        if not self.defects.explain(error):
            super().note_error(what, error)

    def problems(self, history):
        flights = [player.flying for player in self.players if player.flying]
        failed = [f"a bot failed: {one.exception()!r}" for one in flights if one.done()]
        return failed + problems_in(self, history)

    def counts(self, history):
        return counts_in(history, self.witness)

    def again(self):
        nodes = len(self.machines)
        return f'make faults ARGS="--first {self.seed} --seeds 1 --nodes {nodes} --log"'

    def _show(self, defect):
        self.weather.struck[defect] += 1
        match defect:
            case "bad letter":
                self.defects.post_a_bad_letter()
            case "letter to nobody":
                self.defects.post_a_letter_to_nobody()
            case "failing tick":
                self.defects.break_a_tick()
            case "older release":
                self.defects.run_an_older_release(self.weather.rng.uniform(0.1, 3))


def simulate(disk, seed, nodes=1, *, chances=None, log=False):
    return run_seed(disk, lambda: Heroes(disk, seed, nodes, chances), log=log)
