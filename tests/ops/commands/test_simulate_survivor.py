from collections import Counter

SURVIVOR = ("simulate", "--mode", "survivor", "--class", "mage")


def test_an_idle_hero_dies_and_is_paid(sagwan):
    run = sagwan(*SURVIVOR, "--bot", "idle", "--json")
    events = [line["event"] for line in run.lines]
    assert {"type": "MatchEnded", "outcome": "defeat"} in events
    kinds = Counter(event["type"] for event in events)
    assert kinds["XpGained"] == kinds["XpAwarded"] > 0


def test_runs_end_in_pick_and_win_rates_by_card(sagwan, tmp_path):
    folder = tmp_path / "content"
    sagwan("content", "export", folder)
    (folder / "hordes.csv").write_text(
        "spirit,first_ms,last_ms,every_ms\nchief,50,5000,500\nreaper,6000,6000,50\n"
    )
    file = folder / "survivor.toml"
    file.write_text(file.read_text("utf-8").replace("\ndamage = 10", "\ndamage = 5000"), "utf-8")
    arguments = (*SURVIVOR, "--runs", 3, "--content", folder)

    events = [line["event"] for line in sagwan(*arguments, "--json").lines]
    offered = Counter(card for e in events if e["type"] == "CardsOffered" for card in e["cards"])
    picked = Counter(
        e["card"] for e in events if e["type"] == "CardPicked" and "fromChest" not in e
    )
    assert [e["outcome"] for e in events if e["type"] == "MatchEnded"] == ["victory"] * 3
    assert picked

    rows = {row[0]: row for row in map(str.split, sagwan(*arguments).out.splitlines()) if row}
    for card, times in offered.items():
        shown_offered, pick_rate, _runs, win_rate = rows[card][-4:]
        assert (shown_offered, pick_rate) == (str(times), f"{picked[card] / times:.0%}")
        assert win_rate == ("100%" if picked[card] else "-")
