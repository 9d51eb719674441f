import unicodedata

import pytest

from rules.mentions import Names


@pytest.mark.parametrize(
    ("name", "text", "blanked"),
    [
        ("Mina", "MINA's gift, for \uff4d\uff49na.", "███'s gift, for ███."),
        ("Mina Kim", "minakim and Mina\u00a0 Kim", "███ and ███"),
        ("MinaKim", "ask Mina\nKim", "ask ███"),
        ("Mina", "Mi\u200bna left", "███ left"),
        ("Al", "Al also got all, Hal too", "██ also got all, Hal too"),
        ("Isa", "This is a gift for Isa", "This is a gift for ███"),
        ("A J", "AJ or A  J", "██ or ███"),
        ("김미나", "김 미나였습니다. 김미나뿐인지", "███였습니다. ███뿐인지"),
        ("미나", "미나양과 미나네 길드, 미나라면", "██양과 ██네 길드, ██라면"),
        ("Mina", "terminal Mina2 Minaé Mina\u0301", "terminal Mina2 Minaé Mina\u0301"),
        ("Mina", "Mina에게 보냄", "███에게 보냄"),
        ("미나", "미나님이 미나리와 세미나를 미나에게", "██님이 미나리와 세미나를 ██에게"),
        ("미나", unicodedata.normalize("NFD", "미나가"), "██" + unicodedata.normalize("NFD", "가")),
        ("美奈", "和美奈交易", "和██交易"),
        ("美", "美国", "美国"),
        ("ミナ", "ミナさんのターミナル", "██さんのターミナル"),
        ("Straße", "STRASSE", "███"),
        ("a.*(", "a.*( and abc", "███ and abc"),
        ("-", "T-17", "T-17"),
        ("\u200b", "anything", "anything"),
    ],
)
def test_a_name_is_blanked_only_where_it_stands_alone(name, text, blanked):
    assert Names([name]).blank(text) == (blanked, {name} if blanked != text else set())


def test_names_that_overlap_leave_nothing_of_either():
    assert Names(["Mina", "Mina Kim", "Kim Sora"]).blank("by Mina Kim Sora.")[0] == "by ███."
