"""Which models a shadow run rules out, and which it spends on."""

from collections import Counter
from random import Random

import pytest

from rolecast.evaluator.shadow.elimination import CallComparison, ModelEvidence, standing, worth_replaying
from rolecast.evaluator.shadow.judging import judge_flaw, verdict_kind

CHAMPION = {"solver": "big"}


def evidence(model, sessions, **fields):
    return ModelEvidence("solver", model, [CallComparison(f"s{n}", **fields) for n in range(sessions)])


def test_many_calls_of_one_session_count_as_one():
    one = ModelEvidence("solver", "small", [CallComparison("s", -1.0)] * 100)
    assert standing(one, evidence("big", 10, preference=0.0)).verdict == "contender"
    assert standing(evidence("small", 8, preference=-1.0), evidence("big", 10, preference=0.0)).verdict == "worse"


def test_a_loss_that_the_champion_shares_rules_nothing_out():
    assert standing(evidence("small", 30, preference=-0.5), evidence("big", 30, preference=-0.5)).verdict == "contender"


def test_refusals_count_only_beyond_the_champions_own():
    refusing = evidence("small", 3, refused=True)
    assert standing(refusing, evidence("big", 3)).verdict == "unfit"
    assert standing(refusing, evidence("big", 3, refused=True)).verdict == "contender"


def test_with_no_judge_actions_decide_and_words_alone_do_not():
    floor = evidence("big", 20, same_action=True)
    assert standing(evidence("small", 20, same_action=False), floor)[::3] == ("worse", "actions")
    assert standing(evidence("small", 20), floor) == ("contender", 0.0, 1.0, "none")


def test_cheap_calls_come_first_and_a_model_that_is_out_gets_none():
    known = [evidence(name, 10, preference=0.0) for name in ("big", "small")] + [evidence("bad", 10, preference=-1.0)]
    costs = {("solver", "big"): 10, ("solver", "small"): 1, ("solver", "bad"): 0.1}
    assert [each.model for each in worth_replaying(known, CHAMPION, costs)] == ["small", "big"]


@pytest.mark.parametrize(("sessions", "is_open"), [(20, True), (40, False)])
def test_a_few_ties_do_not_settle_a_model(sessions, is_open):
    known = [evidence("big", 30, preference=0.0), evidence("small", sessions, preference=0.0)]
    assert bool(worth_replaying(known, CHAMPION, {("solver", "small"): 1})) == is_open


@pytest.mark.parametrize(
    ("by_model", "flaw"),
    [
        ([[(1.0, 1.0)] * 30 + [(1.0, 0.0)]], "position"),
        ([[(0.5, 0.5)] * 30], "ties"),
        ([[(None, 1.0)] * 6 + [(1.0, 0.0)] * 4], "failed"),
        ([[(1.0, 1.0)] * 200, [(0.0, 1.0)] * 8], None),
    ],
)
def test_a_judge_counts_once_it_has_told_any_model_apart(by_model, flaw):
    assert judge_flaw([Counter(map(verdict_kind, pairs)) for pairs in by_model]) == flaw


@pytest.mark.parametrize(("odds", "fewest", "most"), [((3, 4, 3), 0, 0), ((13, 5, 2), 38, 40)])
def test_constant_looks_spare_an_equal_model_and_drop_a_bad_one(odds, fewest, most):
    random, floor, dropped = Random(1), evidence("big", 30, preference=0.0), 0
    for _ in range(40):
        own = ModelEvidence("solver", "small")
        while len(own.comparisons) < 120 and standing(own, floor).verdict == "contender":
            draws = random.choices([-1.0, 0.0, 1.0], odds, k=4)
            own.comparisons += [CallComparison(f"s{len(own.comparisons)}-{n}", draw) for n, draw in enumerate(draws)]
        dropped += standing(own, floor).verdict == "worse"
    assert fewest <= dropped <= most
