"""A Chat Completions client, and a provider that speaks Anthropic's protocol."""

import json

import openai
import pytest
from aiohttp import web

from support.gateway import HELLO, Gateway, config_for
from support.provider import Provider, open_stream

USAGE = {
    "input_tokens": 100,
    "output_tokens": 500,
    "cache_creation_input_tokens": 10_000,
    "cache_creation": {"ephemeral_5m_input_tokens": 4000, "ephemeral_1h_input_tokens": 6000},
}
MESSAGE = {"id": "m1", "type": "message", "role": "assistant", "model": "large", "content": [], "usage": USAGE}
EVENTS = [
    {"type": "message_start", "message": MESSAGE},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "hello"}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 500}},
    {"type": "message_stop"},
]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    provider = Provider()
    config = config_for(provider)
    config["providers"]["mock"] |= {"protocol": "anthropic", "base_url": provider.url}
    config["models"]["large"]["price"]["cache_write_1h"] = 6
    gateway = Gateway(tmp_path_factory.mktemp("gateway"), config).start()
    yield gateway, provider
    gateway.stop()
    provider.close()


def anthropic(events):
    async def answer(request, body):
        if not body.get("stream"):
            return web.json_response(
                MESSAGE | {"content": [{"type": "text", "text": "hello"}], "stop_reason": "end_turn"}
            )
        response = await open_stream(request)
        for event in events:
            await response.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
        return response

    return answer


def ask(gateway, session, **options):
    return gateway.client.chat.completions.create(
        model="research/solver", messages=HELLO, extra_headers={"X-Session-Id": session}, **options
    )


def test_plain_and_streamed_replies_are_translated_and_billed_exactly(gateway, upstream):
    upstream.answer = anthropic(EVENTS)

    assert ask(gateway, "both").choices[0].message.content == "hello"
    assert "".join(part.choices[0].delta.content or "" for part in ask(gateway, "both", stream=True)) == "hello"
    assert [call["cost_usd"] for call in gateway.session("both")["calls"]] == [0.0588, 0.0588]
    assert "sk-provider-secret" in str(upstream.received[0].headers)


def test_a_cut_stream_gets_no_invented_ending(gateway, upstream):
    upstream.answer = anthropic(EVENTS[:3])

    with pytest.raises(openai.APIError):
        list(ask(gateway, "cut", stream=True))

    assert gateway.session("cut")["calls"][0]["status"] == 502


def test_an_error_keeps_its_status_and_retry_header(gateway, upstream):
    async def answer(request, body):
        error = {"type": "error", "error": {"type": "rate_limit_error", "message": "slow down"}}
        return web.json_response(error, status=429, headers={"retry-after": "7"})

    upstream.answer = answer
    reply = gateway.call()

    assert (reply.status_code, reply.headers["retry-after"], len(upstream.received)) == (429, "7", 1)
    assert "slow down" in reply.json()["error"]["message"]


def test_a_request_cannot_set_litellms_own_options(gateway, upstream):
    reply = gateway.call(api_base=upstream.url)

    assert (reply.status_code, reply.json()["error"]["param"]) == (400, "api_base")
    assert not upstream.received
