"""Two combos or versions side by side. `small` is wrong on item 3 alone, and `large` on item 5 alone."""

import json
from dataclasses import replace

import pytest

from rolecast.config.load import load
from rolecast.controller.api.compare import cache
from rolecast.store.db.schema import open_database
from rolecast.store.trials import load_trials, save_trials
from support.comparing import LARGE, SMALL, awaiting_approval
from support.gateway import write_items


@pytest.fixture
def waiting(evaluated, provider):
    return awaiting_approval(evaluated, provider)


def compared(gateway, **query):
    return gateway.http.get("/api/agents/research/compare", params=query).raise_for_status().json()


def printed(gateway, *arguments):
    return json.loads(gateway.run("compare", "--json", *arguments).stdout)


def outcomes(page):
    return {each["item"]: each["outcome"] for each in page["items"]}


@pytest.mark.system
def test_the_challenger_is_compared_as_on_its_card_with_losses_first(waiting, monkeypatch):
    monkeypatch.setattr(cache, "_FEWEST_KEPT", 1)
    page, card = compared(waiting), waiting.status()["comparison"]

    assert (page["ours"]["combo"], page["theirs"]["combo"]) == (SMALL, LARGE)
    assert page["comparison"] | {"summary": page["summary"]} == card
    assert [*outcomes(page).items()][:3] == [("3", "loss"), ("5", "win"), ("0", "tie")]
    lost = page["items"][0]
    assert [lost[part]["text"] for part in ("input", "expected")] == ["3", "answer 3"]
    assert [lost[side]["score"] for side in ("ours", "theirs")] == [0, 1]
    assert lost["theirs"]["answer"]["text"] == "answer 3"
    assert sum(each["ours"]["cost_usd"] for each in page["items"]) / 12 == pytest.approx(card["challenger"]["cost_usd"])

    reverse = compared(waiting, combo="champion")
    assert reverse["comparison"]["challenger"] == pytest.approx(card["champion"])
    assert reverse["items"][0]["item"] == "5"
    second = compared(waiting, outcome="tie", limit=6, offset=compared(waiting, outcome="tie", limit=6)["next"])
    assert ([*outcomes(second)], second["matching"], second["next"]) == (["8", "9", "10", "11"], 10, None)
    assert compared(waiting, trial=lost["ours"]["session"])["items"] == [lost]

    for query, message in [
        ({"combo": "solver=smal"}, "Did you mean 'small'?"),
        ({"combo": "solvr=small"}, "'solvr' is not a role"),
        ({"combo": "small"}, "names no combo"),
        ({"combo": "previous"}, "There is no previous champion"),
        ({"combo": "champion", "against": "solver=large"}, "Both sides are"),
        ({"version": "v9"}, "no trials of version 'v9'"),
        ({"item": "99"}, "the id '99'"),
        ({"segment": "billing"}, "billing"),
        ({"trial": "nobody"}, "No stored trial"),
    ]:
        refused = waiting.http.get("/api/agents/research/compare", params=query)
        assert refused.status_code == 400
        assert message in refused.json()["error"]["message"]

    waiting.config["models"]["small"]["price"] = {"input": 0.6, "output": 3}
    waiting.reload()
    repriced = compared(waiting)
    assert repriced["items"][0]["ours"]["cost_usd"] > lost["ours"]["cost_usd"]
    assert repriced["summary"] == waiting.status()["comparison"]["summary"] != page["summary"]

    waiting.order("promote")
    assert [compared(waiting)[side]["standing"] for side in ("ours", "theirs")] == ["champion", "previous"]
    waiting.call("live")
    for combo, found in (("planner=large,solver=small", 1), ("planner=large,solver=large", 0)):
        assert (
            len(waiting.http.get("/api/agents/research/sessions", params={"combo": combo}).json()["sessions"]) == found
        )


@pytest.mark.system
def test_an_earlier_version_is_named_even_after_its_models_settings_changed(waiting, provider):
    provider.answer.wrong["large"] = set(range(6))
    waiting.agent["version"] = "v2"
    waiting.reload()
    waiting.event("search_finished", 2)
    waiting.stop()

    page = printed(waiting, "--against-version", "previous")
    assert (page["ours"]["version"], page["theirs"]["version"], page["theirs"]["combo"]) == ("v2", "", LARGE)
    assert (page["outcomes"]["loss"], page["outcomes"]["win"]) == (5, 0)
    assert "41.7 points worse and equal in cost" in page["summary"]
    assert printed(waiting, "--against-version", "") == page
    assert printed(waiting, "--list")["versions"] == ["v2", ""]

    waiting.config["models"]["large"] |= {"name": "larger", "price": {"input": 30, "output": 150}}
    waiting.save()
    later = printed(waiting, "--against-version", "")
    assert [(later[side]["version"], later[side]["same_settings"]) for side in ("ours", "theirs")] == [
        ("v2", False),
        ("", False),
    ]
    assert later["items"] == page["items"]
    assert "as they were billed" in later["notes"][-1]


def test_what_is_left_out_of_the_figures_is_listed_last_and_said(waiting, tmp_path):
    before = compared(waiting)["items"][0]["ours"]["cost_usd"]
    waiting.stop()
    database = open_database(load(tmp_path / "rolecast.yaml").database)
    ours = {each.item: each for each in load_trials(database, "research") if each.combo == SMALL}
    edited = [
        replace(ours["0"], output={"cities": ["Zürich"]}),
        replace(ours["1"], output="\x1b[2J\ud800" + "x" * 4995),
        replace(ours["2"], score=None, reason="The judge timed out."),
        replace(ours["4"], status="unmeasured", score=None, output=None),
        replace(ours["6"], repeat=1, session="again", score=0.0),
        replace(ours["7"], scorer_hash="earlier", score=0.0),
        replace(ours["8"], item="new", item_hash="gone", session="gone"),
    ]
    save_trials(database, edited)
    database.close()
    write_items(tmp_path, 11)
    waiting.config["models"]["small"]["price"] = {"input": 0.6, "output": 3}
    waiting.config["traces"], waiting.agent["judge"] = {"content": "none"}, None
    waiting.save()

    page = printed(waiting, "--limit", "20")
    items = {each["item"]: each["ours"] for each in page["items"]}
    assert [*outcomes(page).items()][-4:] == [
        ("2", "unpaired"),
        ("4", "unpaired"),
        ("11", "removed"),
        ("new", "removed"),
    ]
    assert page["comparison"]["items"] == 9
    assert items["3"]["cost_usd"] > before
    assert (json.loads(items["0"]["answer"]["text"]), items["0"]["answer"]["is_json"]) == ({"cities": ["Zürich"]}, True)
    assert items["1"]["answer"]["left_out"] == 3000
    assert printed(waiting, "--item", "1")["items"][0]["ours"]["answer"]["left_out"] == 0
    assert "not a score of 0" in items["2"]["uncounted"]
    assert (items["6"]["score"], items["6"]["repeats"]) == (1, [{"session": "again", "score": 0}])
    assert items["7"]["score"] == 1
    text = waiting.run("compare", "--limit", "20").stdout
    for said in ("2 eval items on which a side has no score", "2 eval items whose id or input", "`traces.content`"):
        assert said in text
    assert "It did not run this item" in text
    assert "\x1b" not in text


def test_a_segment_has_its_own_sides_and_items(evaluated, provider, tmp_path):
    def with_segments(**agent):
        gateway = evaluated(segments=["billing"], **agent)
        rows = map(json.loads, (tmp_path / "cases.jsonl").read_text().splitlines())
        lines = (json.dumps(row | {"segment": "billing" if row["id"] < 4 else None}) for row in rows)
        (tmp_path / "cases.jsonl").write_text("\n".join(lines))
        return gateway

    gateway = awaiting_approval(with_segments, provider)
    gateway.order("promote", combo=SMALL, segment="billing")

    rest = compared(gateway, combo="solver=small")
    assert (rest["matching"], rest["outcomes"]["loss"]) == (8, 0)
    assert any("4 eval items of the segments that have their own champion" in note for note in rest["notes"])
    own = compared(gateway, segment="BILLING", combo="champion", against="solver=large")
    assert (own["ours"]["combo"], [*outcomes(own)]) == (SMALL, ["3", "0", "1", "2"])
    assert compared(gateway, trial=own["items"][0]["ours"]["session"])["segment"] == "billing"


def test_with_nothing_to_compare_it_says_why(evaluated, make_gateway):
    assert "has no `eval`" in make_gateway().run("compare").stdout
    assert "no eval trials yet" in evaluated().run("compare").stdout
