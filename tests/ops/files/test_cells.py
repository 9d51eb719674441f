from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ops.files.cells import normalise, parse_bool, parse_choice, parse_float, parse_int


@pytest.mark.parametrize(
    "header", ["Attack Speed", " ATTACK_SPEED ", "attackSpeed", "attack-speed"]
)
def test_case_and_spacing_do_not_matter_in_a_name(header):
    assert normalise(header) == "attackspeed"


@pytest.mark.parametrize(
    "text", ["1200", "+1200", "1,200", "1\xa0200", "1'200", "1200.00", "1200,0", "1.2E+03", "'1200"]
)
def test_a_whole_number_reads_as_spreadsheets_write_it(text):
    assert parse_int(text) == 1200


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("1.125", ".", 1.125),
        ("1,125", ",", 1.125),
        ("0,125", ".", 0.125),
        ("1.234,5", ".", 1234.5),
        ("1,234.5", ",", 1234.5),
        ("−3.5", ",", -3.5),
    ],
)
def test_a_fraction_reads_with_either_mark(text, mark, number):
    assert parse_float(text, mark) == number


@pytest.mark.parametrize(
    ("parse", "text", "mark"),
    [
        (parse_int, "1.200", "."),
        (parse_int, "1,200", ","),
        (parse_float, "1,200", "."),
        (parse_float, "1.200", ","),
    ],
)
def test_a_number_that_could_mean_two_things_is_refused_with_both(parse, text, mark):
    with pytest.raises(ValueError, match=r"could mean 1200 or 1\.2;"):
        parse(text, mark)


@pytest.mark.parametrize(
    "text", ["", "1.5", "NaN", "inf", "1_000", "12,34,5", "1 2", "50%", "1e999", "10²", "9" * 5000]
)
def test_anything_else_is_not_a_whole_number(text):
    with pytest.raises(ValueError, match=r"is not a (whole )?number"):
        parse_int(text)


def test_a_choice_is_found_in_any_case_and_a_near_miss_gets_a_suggestion():
    assert parse_choice("Dark Knight", ["paladin", "dark_knight"]) == "dark_knight"
    with pytest.raises(ValueError, match="did you mean paladin"):
        parse_choice("palladin", ["paladin", "dark_knight"])
    with pytest.raises(ValueError, match="is unknown"):
        parse_choice("-1", [1, 2])


def test_truth_reads_in_both_languages():
    assert [parse_bool(text) for text in ("TRUE", "예", "no", "X")] == [True, True, False, False]
    with pytest.raises(ValueError, match="neither true nor false"):
        parse_bool("maybe")


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**18), 10**18), st.sampled_from([(",", "."), (".", ","), (" ", ",")]))
def test_every_grouped_number_reads_back(number, style):
    group, mark = style
    assert parse_int(f"{number:,}".replace(",", group), mark) == number


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123456789.,' +-e", max_size=8))
def test_the_decimal_mark_never_changes_a_whole_number_silently(text):
    readings = set()
    for mark in ".,":
        with suppress(ValueError):
            readings.add(parse_int(text, mark))
    assert len(readings) <= 1
