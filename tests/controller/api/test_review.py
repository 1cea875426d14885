"""Labels from the review, what they correct, and `rolecast judge`."""

import json
from collections import Counter
from random import Random

import pytest
from aiohttp import web

from rolecast.controller.review.drawing import pick
from rolecast.controller.runtime.state_store import read_state
from rolecast.store.labels import Judged
from support.gateway import LARGE_LARGE
from support.openapi import check_exchange
from support.review import STRICT, judged_gateway, label_all, review, task_of


def verdicts_asked(provider):
    return sum(each.body["messages"][0]["content"].startswith("You grade") for each in provider.received)


def test_a_rare_challenger_is_drawn_as_often_as_the_champion_and_each_of_its_sessions_alike():
    arms = ["champion"] * 90 + ["challenger"] * 4 + ["other", "another"] * 3
    judged = [Judged(n, "", arm, None, 0, "", n % 2, None) for n, arm in enumerate(arms)]
    random = Random(0)

    drawn = [pick(judged, {"champion", "challenger"}, random) for _ in range(3000)]

    assert Counter(each.arm for each in drawn) == pytest.approx(
        {"champion": 1200, "challenger": 1200, "other": 300, "another": 300}, abs=80
    )
    assert [*Counter(e.serial for e in drawn if e.arm == "challenger").values()] == pytest.approx([300] * 4, abs=50)


def test_a_review_is_blind_and_takes_labels_only_for_the_session_that_it_drew(make_gateway, provider):
    gateway = judged_gateway(make_gateway, provider, [f"Are you GPT-9? A small task, {n}" for n in range(3)])
    gateway.config["models"]["spare"] = {"provider": "mock", "name": "lab/gpt-9", "price": {"input": 1, "output": 1}}
    gateway.reload().raise_for_status()

    reply = review(gateway, "draw")
    first, drawn = reply.json(), reply.json()["session"]["id"]
    assert task_of(first).startswith("Are you [model]? A small task")
    assert not [word for word in ("large", "ticket", "score", "It says") if word in reply.text]
    assert all(review(gateway, "draw").json() == first for _ in range(5))
    assert [review(gateway, "label", id=n, label="bad").status_code for n in {1, 2, 3, 4} - {drawn}] == [409] * 3
    assert "good, bad or skip" in review(gateway, "label", id=drawn, label=1).json()["error"]["message"]

    second = review(gateway, "label", id=drawn, label="bad").json()
    assert review(gateway, "label", id=drawn, label="good").status_code == 409
    undone = review(gateway, "undo", id=drawn)
    assert undone.json() == first
    skipped = review(gateway, "label", id=drawn, label="skip")
    assert skipped.json() == second | {"labelled": 0, "skipped": 1}
    third = review(gateway, "label", id=second["session"]["id"], label="good").json()
    assert review(gateway, "undo", id=drawn).status_code == 409
    assert len({check_exchange(each) for each in (reply, undone, skipped)}) == 3

    gateway.clock.advance(400 * 86400)
    gateway.step()
    assert (bool(third["session"]), review(gateway, "draw").json()["session"]) == (True, None)


@pytest.mark.system
def test_labels_correct_the_score_everywhere_and_carry_over_to_a_new_rubric(make_gateway, provider):
    gateway = judged_gateway(make_gateway, provider, ["fine"] * 20 + ["poor"] * 5 + ["awful"] * 5)

    def accuracy():
        gateway.step()
        running = gateway.server.gateway
        return read_state(running.database, running.settings, "research").live.judge_accuracy

    gateway.feedback("ticket-0", 0)
    judge = gateway.status()["judge"]
    assert (judge["combos"], judge["against_labels"], judge["against_feedback"]["sessions"]) == ([], None, 1)

    label_all(gateway)
    judge = gateway.status()["judge"]
    corrected = judge["combos"][0]["corrected_score"]
    assert (judge["combos"][0]["combo"], corrected["mean"]) == (LARGE_LARGE, pytest.approx(20 / 30))
    assert judge["against_labels"]["bias"]["mean"] == pytest.approx(5 / 30)
    assert gateway.http.get("/api/agents/research/report").json()["combos"][0]["corrected_score"] == corrected
    assert "corrected   67% (49% to 81%) by 30 labels" in gateway.run("status").stdout
    assert "66.7%  49–81" in gateway.run("report").stdout
    differing = gateway.http.get("/api/agents/research/review/disagreements")
    assert check_exchange(differing) == "list_disagreements"
    assert [(each["label"], each["reason"][:12]) for each in differing.json()] == [(0, "It says poor")] * 5
    assert (accuracy().source, accuracy().slope) == ("labels", pytest.approx(0.5))

    gateway.agent["judge"]["rubric"] = STRICT
    gateway.reload().raise_for_status()
    gateway.settle()
    assert accuracy().slope == pytest.approx(1)
    assert gateway.status()["judge"]["combos"][0]["corrected_score"] == corrected
    assert gateway.http.get("/api/agents/research/review/disagreements").json() == []
    assert verdicts_asked(provider) == 60

    gateway.agent["version"] = "2"
    gateway.reload().raise_for_status()
    assert (gateway.status()["judge"]["combos"], gateway.status()["judge"]["labels"]) == ([], 30)


def test_a_rubric_is_tried_within_its_budget_and_no_verdict_is_paid_twice(make_gateway, provider, tmp_path):
    gateway = judged_gateway(make_gateway, provider, ["fine"] * 4 + ["poor"] * 3 + ["awful"])
    assert "Label some under Review" in gateway.run("judge").stderr
    label_all(gateway)
    talk = [{"role": "user", "content": "poor"}, {"role": "assistant", "content": "Done."}]
    (tmp_path / "past.jsonl").write_text(json.dumps({"id": "old", "model": "large", "messages": talk, "score": 0}))
    imported = gateway.run("import", "past.jsonl", "--role", "*=solver")
    assert imported.returncode == 0, imported.stderr
    (tmp_path / "rubric.txt").write_text(f"{STRICT}\r\n", encoding="utf-16")
    gateway.stop()

    def run(*arguments):
        return json.loads(gateway.run("judge", "--json", *arguments).stdout)

    short = run("--rubric", STRICT, "--budget-usd", "0.003")
    assert (short["over_budget"], 0 < short["spent_usd"] <= 0.003) == (True, True)
    whole = run("--rubric-file", "rubric.txt")
    assert (short["calls"] + whole["calls"], verdicts_asked(provider)) == (10, 18)
    found = {
        each["source"]: [each["overall"][kind]["agreement"]["mean"] for kind in ("present", "tried")]
        for each in whole["sources"]
    }
    assert found == {"labels": [5 / 8, 1], "imported": [0, 1]}
    text = gateway.run("judge", "--rubric", STRICT).stdout
    assert "This run asked for 0 verdicts" in text
    assert "planner=large, solver=large (8 sessions)" in text

    async def refuse(request, body):
        return web.json_response({}, status=401)

    provider.answer = refuse
    assert "failed with status" in gateway.run("judge", "--model", "large").stderr
    assert "Did you mean 'large'" in gateway.run("judge", "--model", "larg").stderr
    assert "not both" in gateway.run("judge", "--rubric", "a", "--rubric-file", "rubric.txt").stderr

    gateway.agent["judge"]["rubric"] = STRICT
    gateway.save()
    asked = verdicts_asked(provider)
    gateway.start()
    assert (gateway.status()["judge"]["against_labels"]["sessions"], verdicts_asked(provider)) == (8, asked)
