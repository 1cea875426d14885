import pytest

from support.gateway import write_items
from support.provider import Team


@pytest.fixture
def team(provider):
    """A small planner does far better than a large one, and only with the large solver."""
    provider.answer = Team({("small", "large"): 9})
    return provider.answer


@pytest.fixture
def evaluated(make_gateway, provider, tmp_path, team):
    """Makes a gateway whose agent has an eval set, and no canary unless the test asks for one."""

    def make(items=30, eval=None, environment=None, **agent):
        write_items(tmp_path, items)
        target = {} if "run" in (eval or {}) else {"url": f"{provider.url}/agent"}
        spec = {"dataset": "cases.jsonl", "budget_usd": 5, "concurrency": 8} | target | (eval or {})
        return make_gateway(environment=environment, **{"eval": spec, "guard": {"sessions": 0}} | agent)

    return make
