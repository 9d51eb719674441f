import subprocess
import sys
import unicodedata

import msgspec
import pytest
import regex

from persistence.accounts.personal import search_key
from rules.names import folded, is_visible, name_key
from sagwan import Name
from tests.support.programs import missing

FAMILY = "👨\u200d👩\u200d👧"
ENGLAND = "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"

# Perl carries Unicode's own table: a line for each run of code points, with what the first becomes.
UNICODES_TABLE = r"""
use Unicode::UCD "prop_invmap";
my ($starts, $maps) = prop_invmap("NFKC_Casefold");
for (0 .. $#$starts - 1) {
    my $to = $maps->[$_];
    print join(" ", $starts->[$_], $starts->[$_ + 1], ref $to ? @$to : $to), "\n" if $to ne "0";
}
"""


@pytest.mark.parametrize(
    "name",
    [
        "ㅋㅋㅋ",
        "❤️",
        FAMILY,
        ENGLAND,
        "Mi\u200bna",
        "\u3164미나",
        "مینا",
        ".",
        "\ue000",
        "𠮷",
        " a ",
    ],
)
def test_a_name_with_anything_visible_is_taken_as_typed(name):
    assert msgspec.convert(name, Name) == name


@pytest.mark.parametrize(
    "name",
    [
        *("", " ", "\u3164", "\uffa0", "\u115f\u1160", "\u200b\u200c\u200d", "\ufeff", "\u00ad"),
        *("\u2800", "\u3000\u2028", "\u202e\u2069", "\ufe0f", "\u034f", "\U000e0041", "\ufff9"),
        *("a\n", "a\x1b", "a" * 65),
    ],
)
def test_a_name_with_nothing_visible_or_a_control_code_is_refused(name):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(name, Name)


def test_no_ignorable_code_point_of_any_plane_is_visible():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    assert not is_visible("".join(regex.findall(r"[\p{DI}\p{White_Space}]", everything)))


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("Mi\u200bna", "mina"),
        ("\u3164미\u00ad나", unicodedata.normalize("NFD", "미나")),
        ("Ｍｉｎａ", "𝐌𝐈𝐍𝐀"),  # noqa: RUF001
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
        ("ﾐﾅ", "ミナ"),
        ("e\u200b\u0301", "É"),
        ("❤️", "❤"),
        ("می\u200cنو", "مینو"),
        (" Dark \u2800\u2028Knight", "dark knight"),
    ],
)
def test_names_that_read_the_same_have_one_key(stored, typed):
    assert name_key(stored) == name_key(typed) != ""


def test_folding_is_unicodes_nfkc_casefold_for_every_character():
    try:
        table = subprocess.check_output(["perl", "-e", UNICODES_TABLE], text=True)
    except (OSError, subprocess.CalledProcessError):
        missing("this test needs `perl` with its Unicode tables")
    wanted = {}
    for start, end, *to in (map(int, line.split()) for line in table.splitlines()):
        for step in range(end - start):
            wanted[chr(start + step)] = "".join(chr(point + step) for point in to)
    assert len(wanted) > 10_000
    # Python and Perl may know different versions. Nothing changes for a character once assigned.
    known = (each for each in wanted if unicodedata.category(each) != "Cn" or not wanted[each])
    assert [each for each in known if folded(each) != wanted[each]] == []
    if unicodedata.unidata_version == "14.0.0":
        others = (each for each in map(chr, range(0x20000)) if each not in wanted)
        assert [each for each in others if folded(each) != each] == []


def test_a_staff_accounts_name_keeps_its_meaning():
    assert search_key(" Mi\u200bNA ") == "mi\u200bna"
