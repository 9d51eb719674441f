import pytest

from ops.staff.isolation import isolated, legible
from tests.rules.test_names import ENGLAND, FAMILY


@pytest.mark.parametrize(
    "name", ["Mina", "ㅋㅋㅋ", "❤️", "1️⃣", FAMILY, ENGLAND, "Vie\u0323\u0302t", "น้ำ", "བསྒྲུབས", "क्षि"]
)
def test_an_ordinary_name_is_shown_as_it_is(name):
    assert legible(name) == name


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("a\u202eb", "ab"),
        ("\u2069\u2069\u202ea\u2067", "a"),
        ("\u2068a\u202eb\u2069\u200f", "ab"),
        ("a\u2028b\u2029c\x85d\x1b", "a b c d "),
        ("a" + "\u0301" * 60 + "b", "a" + "\u0301" * 4 + "b"),
        ("a" + "\u0301\u200d\u034f" * 20, "a" + "\u0301\u200d\u034f" * 4),
        ("a" + "\u0301\u2068\u2069" * 20, "a" + "\u0301\u2068\u2069" * 4),
        ("\u0301a", "◌\u0301a"),
        ("מנה", "\u2068מנה\u2069"),
        ("\u2069מנה\u2068", "\u2068מנה\u2069"),
        ("\u3164", "U+3164"),
        ("\u200b" * 9, "U+200B U+200B U+200B…"),
    ],
)
def test_a_name_cannot_reach_the_text_around_it(name, shown):
    assert legible(name) == shown
    sentence = f"From {shown} 12 to {shown}"
    assert isolated(sentence) == sentence
