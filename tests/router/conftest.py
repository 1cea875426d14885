import pytest

from support.gateway import Gateway, config_for
from support.provider import Provider


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    provider = Provider()
    config = config_for(provider, aliases={"gpt-4o": "solver", "claude-*": "planner"})
    config["models"]["tuned"] = {"provider": "mock", "name": "gpt-5", "params": {"reasoning_effort": "low"}}
    config["agents"]["other"] = {"roles": {"writer": "tuned"}}
    gateway = Gateway(tmp_path_factory.mktemp("gateway"), config).start()
    yield gateway, provider
    gateway.stop()
    provider.close()
    assert "Traceback" not in gateway.log, gateway.log


@pytest.fixture
def gateway(shared):
    """One process for a whole module, for tests that change neither its config nor its champion."""
    shared[1].reset()
    return shared[0]


@pytest.fixture
def upstream(shared, gateway):
    return shared[1]
