"""The random sources of a property test. `CASES=50 pytest FILE` runs fifty times as many cases."""

import os
from random import Random


def seeded(cases, *label):
    """Prints each case's seed, which pytest shows if the test fails."""
    for number in range(cases * int(os.environ.get("CASES", 1))):
        print("seed:", seed := repr((*label, number)))
        yield Random(seed)
