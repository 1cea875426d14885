import pytest

from rolecast.evaluator.scoring.judge import trial_record
from rolecast.evaluator.scoring.verdicts import parse_verdict


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ('{"reason": "It says "Paris", which is right.", "score": 0.9}', 0.9),
        ("```json\n{'reason': 'It's fine.', 'score': 0.9,}\n```", 0.9),
        ("{reason: fine, score: 0.9}", 0.9),
        (r'{"reason": "\sqrt{2} is right."  "score": 0.9}', 0.9),
        ('{"reason": "It left <think> in its answer.", "score": 0.9}', 0.9),
        ('<think>{"score": 0.2}? No.</think>\nScore: 0.9', 0.9),
        ('Perhaps {"score": 0.2}.\n</think>\n0.9', 0.9),
        ('<think>A draft: {"reason": "Weak.", "score": 0.2}. But', None),
        ("<think>\nScore: 0.2\n</think>", None),
        ('{"reason": "It is right.", "score": 0.', None),
        ('A draft: {"score": 0.2}. Now: {"reason": "On second', None),
        ('{"reason": "It gave itself {"score": 1} here.", "score": 0}', None),
        ('{"reason": "A "fair" try.", "score": 1/10}', None),
        ('{"reason": "A "fair" try.", "score": 0,9}', None),
    ],
)
def test_a_verdict_is_repaired_but_never_made_up(reply, score):
    assert getattr(parse_verdict(reply), "score", None) == score


def test_the_judge_sees_a_trials_answer_without_its_thinking():
    assert trial_record("Which?", None, "<think>Paris?</think>Lyon").text().endswith("answer\nLyon\n")


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("{" * 500_000 + '"score": 0.9}', 0.9),
        ('{"a":' * 500 + ' {"score": 0.9}', None),
        ('{"score": 0.2} ' + '{"' * 250_000 + ' {"score": 0.9}', None),
        ('{"score": 0.9, "reason": ' + "[" * 2000 + "}", None),
    ],
    ids=range(4),
)
def test_a_judge_that_repeats_itself_is_read_in_linear_time(reply, score):
    assert getattr(parse_verdict(reply), "score", None) == score
