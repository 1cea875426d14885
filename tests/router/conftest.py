import pytest

from support.gateway import Gateway, config_for, share
from support.provider import Provider


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    provider = Provider()
    config = config_for(provider, aliases={"gpt-4o": "solver", "claude-*": "planner"})
    config["models"]["tuned"] = {"provider": "mock", "name": "gpt-5", "params": {"reasoning_effort": "low"}}
    config["agents"]["other"] = {"roles": {"writer": "tuned"}}
    gateway = Gateway(tmp_path_factory.mktemp("gateway"), config).start()
    yield from share(gateway, provider)
