"""The card table as a page of Markdown."""

import re
from collections.abc import Iterator

from ops.content.builder import fields_of
from rules.content import Content
from rules.content.cards import KINDS, TERMS, Card

_INTRODUCTION = """\
# Cards

`sagwan content cards > docs/cards.md` makes this page from `cards.csv`, so edit the table.
[survivor.md](survivor.md#the-card-table) explains the figures.
Five values are for levels 1 to 5, and defaults are left out.
"""


def card_reference(content: Content) -> str:
    lines = [_INTRODUCTION]
    for kind, name in KINDS.items():
        headers = "Pattern | Takes" if kind == "awakening" else "Category | Tags"
        lines += [f"## {name.en}s\n", f"| Id | Name | {headers} | Effect | Figures |"]
        lines.append("|---" * 6 + "|")
        lines += [_row(card, content) for card in content.cards.values() if card.kind == kind]
        lines.append("")
    return "\n".join(lines)


def _row(card: Card, content: Content) -> str:
    if card.kind == "awakening":
        active, *passives = (f"{one} {_text(content.cards[one].name.en)}" for one in card.links)
        links = f"{active}, with {' or '.join(passives)}"
    else:
        links = ", ".join(TERMS[tag].en for tag in card.links)
    cells = (
        card.id,
        f"{_text(card.name.en)}<br>{_text(card.name.ko)}",
        TERMS[card.category].en,
        links,
        f"{_text(card.description.en)}<br>{_text(card.description.ko)}",
        ", ".join(_figures(card)),
    )
    return f"| {' | '.join(cells)} |"


def _figures(card: Card) -> Iterator[str]:
    for field in fields_of(Card):
        value = getattr(card, field.name)
        if field.required or value == field.default:
            continue
        if value is True:
            yield f"`{field.name}`"
        else:
            shown = "/".join(map(str, value)) if isinstance(value, tuple) else value
            yield f"`{field.name}` {shown}"


def _text(words: str) -> str:
    """Escapes a designer's text, so that it is not read as Markdown and stays in its cell."""
    return re.sub(r"[\\|<>`*_\[\]&]", r"\\\g<0>", " ".join(words.split()))
