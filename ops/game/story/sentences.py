"""The game's sentences where no one hero is the subject: in a player's history, and in a stream."""

from events import boss, hero, survivor
from events.arena import WaveCleared
from events.base import Event
from events.codec import declared_in
from events.match import CharacterRenamed, XpAwarded
from ops.game.story import hero as of_hero
from ops.game.story import room
from ops.game.story.words import Words
from ops.staff import words as staff

TOLD: tuple[type[Event], ...] = (
    *declared_in(hero),
    *(WaveCleared, XpAwarded, boss.LairOpened, boss.PhaseCleared, boss.DeathExplained),
    *(survivor.CardsOffered, survivor.AwakeningsOffered, survivor.CardPicked),
    *(survivor.ChestOpened, survivor.Awakened, CharacterRenamed),
)


def sentence(event: Event, plain: staff.Words) -> str | None:
    words, hero_id = Words.of(plain), getattr(event, "hero", "")
    match event:
        case hero.Seated(room_id=id):
            return words.say("Took a seat in room {id}", id=id)
        case hero.Unseated(room_id=id):
            return words.say("Gave up the seat in room {id}", id=id)
        case CharacterRenamed():
            return f"{hero_id}: {words.say('The hero was renamed')}"
    if told := room.sentence(event, words, hero_id, None, None):
        return f"{hero_id}: {told}" if hero_id else told
    return of_hero.sentence(event, words)
