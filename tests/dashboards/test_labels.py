import asyncio

import aiohttp
import pytest

from support.gateway import HELLO


async def send_round(url, prefix):
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=16)) as http:

        async def status(model, session):
            body = {"model": model, "messages": HELLO}
            async with http.post("/v1/chat/completions", json=body, headers={"x-session-id": session}) as response:
                await response.read()
                return response.status

        names = [f"{prefix}{n}" for n in range(1000)]
        assert set(await asyncio.gather(*(status("research/solver", name) for name in names))) == {200}
        assert set(await asyncio.gather(*(status(name, name) for name in names))) == {404}


@pytest.mark.system
def test_a_thousand_new_sessions_and_unknown_models_add_no_series(make_gateway):
    gateway = make_gateway().start()

    def series(prefix):
        asyncio.run(send_round(gateway.url, prefix))
        gateway.feedback(prefix, 1, agent=prefix)
        gateway.http.get(f"/{prefix}")
        lines = gateway.http.get("/metrics").text.splitlines()
        return {line.rsplit(" ", 1)[0] for line in lines if line.startswith("rolecast_")}

    first = series("a")

    assert 'rolecast_refused_requests_total{code="model_not_found"}' in first
    assert series("b") == first
