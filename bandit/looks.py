"""The trials that every variant gets, whatever its model's evidence says. Only they can show that it is unlike it."""

from collections import Counter

import numpy as np

from .beliefs import Beliefs
from .outages import Outages
from .selector import Problem
from .space import Arm

LOOK = 12


def owed_looks(problem: Problem, beliefs: Beliefs, outages: Outages) -> dict[Arm, int]:
    """How many trials to add to which arms: each is the leader, with a variant that has had too few in its role."""
    space, evidence = problem.space, problem.evidence
    if not space.has_variants or not beliefs.trials:
        return {}
    leader = beliefs.choice or beliefs.measured.arms[int(beliefs.measured.scores.mean.argmax())]
    had: Counter[tuple[int, int]] = Counter()
    for arm, count in (Counter(beliefs.trials) + Counter(arm for arm, _ in evidence.in_flight)).items():
        had.update(dict.fromkeys(enumerate(arm), count))
    owed: dict[Arm, int] = {}
    for role, family in enumerate(space.families):
        for model in np.flatnonzero(np.bincount(family)[family] > 1).tolist():
            missing = min(LOOK, evidence.item_count) - had[role, model]
            arm = space.changed(leader, role, model) if missing > 0 else None
            if arm and not outages.given_up(arm) and (count := min(missing, evidence.open_count(arm))):
                owed[arm] = max(count, owed.get(arm, 0))
    return owed
