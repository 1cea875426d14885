"""Messages and Responses, passed through, with the vendors' SDKs."""

import asyncio
import json
import threading

import aiohttp
import anthropic
import openai
import pytest
from aiohttp import web

from support.dialects import THINKING, frame, message, message_events, response, response_events, speak, streaming
from support.gateway import HELLO, Gateway, config_for, share, wait_for
from support.provider import Provider, chunk, event, open_stream, say

ASK = {"model": "claude/solver", "max_tokens": 50, "messages": HELLO}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    provider = Provider()
    config = config_for(provider)
    price, mock = config["models"]["large"]["price"], config["providers"]["mock"]
    config["providers"] |= {
        "claude": mock | {"protocol": "anthropic", "base_url": provider.url},
        "keyed": mock | {"cache_key": True},
    }
    config["models"] |= {
        "sonnet": {"provider": "claude", "name": "claude-sonnet", "price": price},
        "plain": {"provider": "claude", "name": "claude-sonnet", "price": price, "params": {"cache_control": None}},
        "haiku": {"provider": "claude", "price": price},
        "low": {"provider": "keyed", "price": price, "params": {"reasoning_effort": "low"}},
    }
    config["agents"] |= {
        "claude": {"roles": {"solver": ["sonnet", "haiku"]}, "explore": 0, "aliases": {"claude-*": "solver"}},
        "judged": {"roles": {"a": "sonnet", "b": "large"}, "interval": 0.2, "judge": {"model": "small", "sample": 1}},
        "uncached": {"roles": {"solver": "plain"}},
        "tuned": {"roles": {"solver": "low"}},
    }
    gateway = Gateway(tmp_path_factory.mktemp("gateway"), config).start()
    yield from share(gateway, provider)


@pytest.fixture(autouse=True)
def speaking(upstream):
    upstream.answer = speak


def claude(gateway, session=None):
    headers = {"X-Session-Id": session} if session else {}
    return anthropic.Anthropic(base_url=gateway.url, api_key="sk-client", max_retries=0, default_headers=headers)


def responses(gateway, session):
    return gateway.client.with_options(default_headers={"X-Session-Id": session}).responses


def only_call(gateway, session, agent):
    (call,) = wait_for(lambda: gateway.session(session, agent)["calls"])
    return call


def test_a_messages_request_passes_untouched_but_for_its_model_and_key(gateway, upstream):
    system = [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral", "ttl": "1h"}}]
    body = ASK | {"model": "claude-opus-4-6", "system": system, "future_option": {"x": 1}}
    headers = [("anthropic-beta", "one,two"), ("anthropic-beta", "three"), ("anthropic-version", "2023-06-01")]
    paths = []

    async def answer(request, body):
        paths.append(request.path_qs)
        return await speak(request, body)

    upstream.answer = answer
    reply = gateway.http.post("/v1/messages?beta=true", json=body, headers=[*headers, ("x-api-key", "sk-client")])

    (sent,) = upstream.received
    assert (sent.body, paths) == (body | {"model": "claude-sonnet"}, ["/v1/messages?beta=true"])
    assert (sent.headers["anthropic-beta"], sent.headers["anthropic-version"]) == ("one,two,three", "2023-06-01")
    assert (sent.headers["x-api-key"], "sk-client" in str(sent.headers)) == ("sk-provider-secret", False)
    assert reply.json() == message("claude-sonnet")


@pytest.mark.parametrize("streamed", [False, True])
def test_both_sdks_get_their_answers_and_the_calls_are_billed(gateway, upstream, streamed):
    session = f"both-{streamed}"
    if streamed:
        with claude(gateway, session).messages.stream(**ASK) as stream:
            said = stream.get_final_message()
        with responses(gateway, session).stream(model="research/solver", input="hi") as stream:
            answer = stream.get_final_response()
    else:
        said = claude(gateway, session).messages.create(**ASK)
        answer = responses(gateway, session).create(model="research/solver", input="hi")

    assert (said.content[0].text, answer.output_text) == ("hello", "hello")
    assert upstream.received[1].body == {"model": "large", "input": "hi"} | ({"stream": True} if streamed else {})
    for agent in ("claude", "research"):
        call = only_call(gateway, session, agent)
        assert (call["outcome"], call["cost_usd"], call["estimated"]) == ("ok", 0.006, False)


def test_tokens_are_counted_by_the_sessions_model_for_free(gateway, upstream):
    counted = claude(gateway, "counts").messages.count_tokens(model="claude/solver", messages=HELLO)
    other = responses(gateway, "counts").input_tokens.count(model="tuned/solver", input="hi")

    assert (counted.input_tokens, other.input_tokens) == (42, 42)
    assert [sent.body["model"] for sent in upstream.received] == ["claude-sonnet", "low"]
    assert gateway.session("counts", "claude")["calls"] == []


@pytest.mark.parametrize("kept", [0, 1, 5, 7])
def test_a_cut_messages_stream_raises(gateway, upstream, kept):
    upstream.answer = streaming(message_events()[:kept])
    with pytest.raises(anthropic.APIStatusError, match="broke off"):
        list(claude(gateway, f"cut-{kept}").messages.create(**ASK, stream=True))
    call = only_call(gateway, f"cut-{kept}", "claude")
    assert (call["outcome"], call["estimated"]) == ("cut", kept < 7)


def test_an_error_inside_a_messages_stream_arrives_once(gateway, upstream):
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    upstream.answer = streaming([*message_events()[:4], error])

    reply = gateway.http.post("/s/overloaded/v1/messages", json=ASK | {"stream": True})

    assert reply.content == b"".join(map(frame, [*message_events()[:4], error]))
    call = only_call(gateway, "overloaded", "claude")
    assert (call["outcome"], call["estimated"], call["cost_usd"] >= 0.003) == ("provider_error", True, True)


@pytest.mark.parametrize(
    ("ending", "words", "outcome"),
    [([], "broke off", "cut"), ([{"type": "error", "code": "busy", "message": "Too busy"}], "busy", "provider_error")],
)
def test_a_responses_stream_without_its_end_raises(gateway, upstream, ending, words, outcome):
    upstream.answer = streaming([*response_events()[:4], *ending])
    with pytest.raises(openai.APIError, match=words):
        list(responses(gateway, outcome).create(model="research/solver", input="hi", stream=True))
    assert only_call(gateway, outcome, "research")["outcome"] == outcome


@pytest.mark.parametrize(("status", "outcome"), [("failed", "provider_error"), ("incomplete", "ok")])
def test_a_response_that_ends_badly_is_relayed_and_billed(gateway, upstream, status, outcome):
    events = [*response_events()[:4], {"type": f"response.{status}", "response": response(status=status)}]
    upstream.answer = streaming(events)

    reply = gateway.http.post(f"/s/{status}/v1/responses", json={"model": "research/solver", "stream": True})

    assert reply.content == b"".join(map(frame, events))
    call = only_call(gateway, status, "research")
    assert (call["outcome"], call["cost_usd"], call["estimated"]) == (outcome, 0.006, False)


def test_a_client_that_leaves_ends_the_upstream_call_and_is_billed_its_input(gateway, upstream):
    async def answer(request, body):
        stream = await open_stream(request)
        await stream.write(b"".join(map(frame, message_events()[:4])))
        await asyncio.sleep(60)

    upstream.answer = answer
    with claude(gateway, "leaves").messages.stream(**ASK) as stream:
        assert next(stream.text_stream) == "hel"

    call = only_call(gateway, "leaves", "claude")
    assert (call["outcome"], call["estimated"], call["cost_usd"] >= 0.003) == ("client_gone", True, True)
    wait_for(lambda: upstream.in_flight == 0, 5)


def test_errors_have_the_shape_of_the_protocol(gateway):
    with pytest.raises(anthropic.NotFoundError) as caught:
        claude(gateway).messages.create(**ASK | {"model": "claude/solvr"})
    assert (caught.value.body["type"], caught.value.body["error"]["type"]) == ("error", "not_found_error")
    with pytest.raises(openai.BadRequestError) as refused:
        gateway.client.responses.create(model="research/solver", input="hi", background=True)
    assert refused.value.param == "background"
    assert "claude/solver" in [model.id for model in claude(gateway).models.list()]


@pytest.mark.parametrize(
    ("headers", "user", "session"),
    [
        ({"x-claude-code-session-id": "cc"}, None, "cc"),
        ({"session-id": "codex", "thread-id": "thread"}, None, "codex"),
        ({"baggage": "user=1, session.id=a%20b;ttl=3"}, None, "a b"),
        ({}, json.dumps({"device_id": "d", "session_id": "inside"}), "inside"),
        ({}, "user_ab12_account__session_0b5e-77", "0b5e-77"),
        ({"x-session-id": "first"}, json.dumps({"session_id": "inside"}), "first"),
        ({}, "customer-17", None),
    ],
)
def test_sessions_are_recognised_from_what_clients_send(gateway, headers, user, session):
    reply = gateway.http.post("/v1/messages", json=ASK | {"metadata": {"user_id": user}}, headers=headers)
    assert reply.raise_for_status().headers.get("x-rolecast-session") == session


def test_settings_go_where_the_protocol_keeps_them_and_the_cache_key_follows_the_session(gateway, upstream):
    for session, fields in (("one", {}), ("one", {}), ("two", {}), ("two", {"prompt_cache_key": "mine"})):
        responses(gateway, session).create(model="tuned/solver", input="hi", reasoning={"summary": "auto"}, **fields)

    assert upstream.received[0].body["reasoning"] == {"summary": "auto", "effort": "low"}
    first, again, other, own = (sent.body["prompt_cache_key"] for sent in upstream.received)
    assert (first == again, first == other, own) == (True, False, "mine")


TOOL = {"type": "function", "function": {"name": "look_up", "parameters": {"type": "object", "properties": {}}}}
SECOND_TURN = [*HELLO, {"role": "assistant", "content": "Hi"}, *HELLO]


@pytest.mark.parametrize(
    ("agent", "session", "fields", "is_cached"),
    [
        ("claude", "loop", {"tools": [TOOL]}, True),
        ("claude", "talk", {"messages": SECOND_TURN}, True),
        ("claude", "once", {}, False),
        (
            "claude",
            "forced",
            {"tools": [TOOL], "tool_choice": {"type": "function", "function": {"name": "look_up"}}},
            False,
        ),
        ("claude", "marked", {"tools": [TOOL | {"cache_control": {"type": "ephemeral"}}]}, False),
        ("claude", None, {"messages": SECOND_TURN}, False),
        ("uncached", "off", {"messages": SECOND_TURN}, False),
        ("research", "other", {"messages": SECOND_TURN}, False),
    ],
)
def test_claude_caches_a_chat_sessions_prompts_that_will_be_repeated(
    gateway, upstream, agent, session, fields, is_cached
):
    upstream.answer = say if agent == "research" else speak
    body, headers = (
        {"model": f"{agent}/solver", "messages": HELLO} | fields,
        {"X-Session-Id": session} if session else {},
    )
    gateway.http.post("/v1/chat/completions", json=body, headers=headers).raise_for_status()

    sent = upstream.received[-1].body
    assert ("cache_control" in sent, "prompt_cache_key" in sent) == (is_cached, False)


def test_the_judge_reads_both_protocols(gateway, upstream):
    async def answer(request, body):
        return await (say(request, body, '{"score": 1}') if "chat" in request.path else speak(request, body))

    upstream.answer = answer
    result = {"type": "tool_result", "tool_use_id": "t", "content": [{"type": "text", "text": "RESULT-A"}]}
    asked = [{"role": "user", "content": "TASK-A"}, {"role": "user", "content": [result]}]
    claude(gateway, "read").messages.create(**ASK | {"model": "judged/a", "messages": asked})
    items = [{"role": "user", "content": "TASK-B"}, {"type": "function_call_output", "output": "RESULT-B"}]
    responses(gateway, "read").create(model="judged/b", input=items)
    gateway.http.post("/v1/sessions/end", json={"agent": "judged", "session": "read"})

    gateway.until(lambda: gateway.session("read", "judged")["score"])
    record = upstream.received[-1].body["messages"][-1]["content"]
    for line in ("user: TASK-A", "tool: RESULT-A", "a replied: hello", "user: TASK-B", "tool: RESULT-B"):
        assert line in record


def test_a_signed_thinking_block_returns_to_its_model_after_a_promotion_and_a_restart(gateway, upstream):
    async def answer(request, body):
        return web.json_response(message(body["model"], [THINKING]))

    upstream.answer = answer
    said = claude(gateway, "signed").messages.create(**ASK)
    gateway.http.post("/api/agents/claude/promote", json={"combo": {"solver": "haiku"}}).raise_for_status()
    gateway.restart()

    history = [*HELLO, {"role": "assistant", "content": said.content}, *HELLO]
    claude(gateway, "signed").messages.create(**ASK | {"messages": history})
    claude(gateway, "later").messages.create(**ASK)
    gateway.http.post("/api/agents/claude/rollback").raise_for_status()

    assert [sent.body["model"] for sent in upstream.received] == ["claude-sonnet", "claude-sonnet", "haiku"]
    assert upstream.received[1].body["messages"][1]["content"] == [THINKING]


def test_an_image_reaches_a_text_only_model_whose_refusal_leaves_the_pin(gateway, upstream):
    async def answer(request, body):
        return web.json_response({"error": {"message": "no images"}}, status=400)

    upstream.answer = answer
    content = [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]
    reply = gateway.call("image", messages=[{"role": "user", "content": content}])

    assert (reply.status_code, upstream.received[0].body["messages"][0]["content"]) == (400, content)
    assert gateway.session("image")["reason"] == "champion"


def test_abandoned_and_refused_streams_leave_nothing_open(gateway, upstream):
    async def answer(request, body):
        if body["max_tokens"] == 429:
            return web.json_response({}, status=429)
        await (await open_stream(request)).write(frame(message_events()[0]))
        return await asyncio.sleep(60)

    async def abandon(http, max_tokens):
        body = ASK | {"stream": True, "max_tokens": max_tokens}
        async with http.post(f"{gateway.url}/v1/messages", json=body) as reply:
            await reply.content.readany()
            return reply.status

    async def crowd():
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
            return await asyncio.gather(*(abandon(http, number) for number in (200, 429) * 300))

    upstream.answer = answer
    assert asyncio.run(crowd()) == [200, 429] * 300
    wait_for(lambda: upstream.in_flight == 0, 5)
    upstream.answer = speak
    assert claude(gateway).messages.create(**ASK).content[0].text == "hello"


def test_an_empty_reply_does_not_pass_for_an_answer(gateway, upstream):
    async def answer(request, body):
        return web.Response()

    upstream.answer = answer
    with pytest.raises(anthropic.InternalServerError, match="is not JSON"):
        claude(gateway).messages.create(**ASK)


def test_a_whole_reply_to_a_request_for_a_stream_is_an_error(gateway, upstream):
    async def answer(request, body):
        return web.json_response(message())

    upstream.answer = answer
    with pytest.raises(anthropic.InternalServerError, match="is no stream"):
        claude(gateway, "unstreamed").messages.create(**ASK, stream=True)
    call = only_call(gateway, "unstreamed", "claude")
    assert (call["outcome"], call["cost_usd"]) == ("provider_error", 0.006)


def test_text_sent_a_byte_at_a_time_with_crlf_arrives_before_the_next_event(gateway, upstream):
    seen = threading.Event()

    async def answer(request, body):
        stream = await open_stream(request)
        for byte in b"".join(frame(each, "\r\n") for each in message_events(["né 東京 🙂"])[:4]):
            await stream.write(bytes([byte]))
            await asyncio.sleep(0.001)
        await asyncio.to_thread(seen.wait, 20)
        return stream

    upstream.answer = answer
    with claude(gateway).messages.stream(**ASK) as stream:
        assert (next(stream.text_stream), upstream.in_flight) == ("né 東京 🙂", 1)
        seen.set()


TOOL = {"tool_calls": [{"index": 0, "id": "t", "function": {"name": "rm", "arguments": '{"a":'}}]}


@pytest.mark.parametrize("last", [chunk(finish="error"), {"object": "error", "message": "oom"}, chunk(TOOL)])
def test_a_chat_stream_that_goes_wrong_before_its_done_marker_has_no_good_ending(gateway, upstream, last):
    async def answer(request, body):
        stream = await open_stream(request)
        await stream.write(b"".join(map(event, (chunk({"content": "a"}), last, "[DONE]"))))
        return stream

    upstream.answer = answer
    with pytest.raises(anthropic.APIStatusError):
        list(claude(gateway).messages.create(**ASK | {"model": "research/solver"}, stream=True))
    if last != chunk(TOOL):
        with pytest.raises(openai.APIError):
            list(gateway.client.chat.completions.create(model="research/solver", messages=HELLO, stream=True))


@pytest.mark.parametrize(("path", "is_translated"), [("/v1/messages", True), ("/v1/chat/completions", False)])
def test_a_silent_stream_is_kept_alive_where_it_is_translated(gateway, upstream, monkeypatch, path, is_translated):
    async def answer(request, body):
        stream = await open_stream(request)
        await stream.write(event(chunk({"content": "a"})))
        await asyncio.sleep(0.2)
        await stream.write(event(chunk(finish="stop")) + event("[DONE]"))
        return stream

    monkeypatch.setattr("rolecast.router.streams._PING_S", 0.01)
    upstream.answer = answer

    events = gateway.http.post(path, json=ASK | {"model": "research/solver", "stream": True}).text.split("\n\n")

    assert (events.count(": ping") > 1) == is_translated
    assert events[-2].endswith('"message_stop"}' if is_translated else "[DONE]")
