import uuid

import pytest

from rolecast.store.schema import open_database
from support.gateway import Gateway, config_for
from support.programs import postgres_server
from support.provider import Provider


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.close()


@pytest.fixture
def make_gateway(tmp_path, provider):
    """Gives gateways that are configured but not started. None may log a traceback."""
    made = []

    def make(folder=tmp_path, environment=None, **agent):
        folder.mkdir(exist_ok=True)
        made.append(Gateway(folder, config_for(provider, **agent), **environment or {}))
        return made[-1]

    yield make
    for gateway in made:
        gateway.stop()
    for gateway in made:
        assert not gateway.process or "Traceback" not in gateway.log, gateway.log


@pytest.fixture
def gateway(shared):
    """One process for a whole module, for tests that change neither its config nor its champion."""
    shared[1].reset()
    return shared[0]


@pytest.fixture
def upstream(shared, gateway):
    return shared[1]


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as create:
        yield lambda: create(f"test_{uuid.uuid4().hex}")


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/rolecast.db"
    return request.getfixturevalue("postgres")()


@pytest.fixture
def database(database_url):
    opened = open_database(database_url)
    yield opened
    opened.close()
