"""Support puts a village back as it was."""

from msgspec.structs import replace

from sagwan import Context, Decision, Event, Restored
from sagwan.game.village.mail import MAX_MAIL
from sagwan.game.village.state import Village, village


class VillageRewound(Event):
    """The `Restored` that follows it sets the state."""

    gold_before: int
    gold: int


village.event(VillageRewound, "The village was rewound, from {gold_before:,} gold to {gold:,}")(
    lambda state, _: state
)
# A plain `rewind` that is sent to a player stays with their scores, or a studio's feature.
village.is_rewound_by_name = True


@village.rewind
def rewind(state: Village, earlier: Village, context: Context) -> Decision:
    """Mail that was claimed or withdrawn, or has expired, never returns."""
    then, unclaimed = {mail.id for mail in earlier.mail}, (*state.set_aside, *state.mail)
    rewound = replace(
        earlier,
        mail=tuple(mail for mail in earlier.mail if mail.id in {one.id for one in unclaimed}),
        set_aside=tuple(mail for mail in unclaimed if mail.id not in then)[-MAX_MAIL:],
    )
    if rewound == state:
        return []
    return [VillageRewound(state.gold, rewound.gold), Restored.to(rewound)]
