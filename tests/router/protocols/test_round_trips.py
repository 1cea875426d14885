"""Random requests and replies keep their meaning through every translation, and the vendors take what they get."""

import pytest

from support.cases import seeded
from support.direct import DirectRoute, model, posting_to, said_in
from support.meaning import meaning, without_surrogates
from support.random_requests import random_answer, random_request, random_text
from support.strict.answers import THOUGHT
from support.strict.recordings import HEADERS, PATHS
from support.strict.server import KINDS

SPEAKERS = {
    "chat": model("openai", "gpt-5", responses=False),
    "messages": model("anthropic", "claude-sonnet-4-6"),
    "responses": model("openai", "gpt-5.5-pro"),
}
"""For each protocol, a model that can serve every random request, and is reached only in that protocol."""
OTHERS = [
    model("openai", "gpt-4o"),
    model("openai", "gpt-6-sol"),
    model("azure", "prod-large", base_model="gpt-6-sol"),
    model("anthropic", "claude-haiku-4-5"),
    model("anthropic", "claude-opus-5-5"),
    model("gemini", "gemini-3.5-flash-lite"),
    model("deepseek", "deepseek-v4-pro"),
    model("groq", "openai/gpt-oss-20b"),
    model("mistral", "mistral-small-2603"),
    model("xai", "grok-4"),
    model("openrouter", "anthropic/claude-sonnet-4.6"),
]
pytestmark = pytest.mark.filterwarnings("ignore::pydantic.PydanticDeprecatedSince211")


@pytest.fixture
def route():
    vendors = {vendor.name: vendor for vendor in (kind() for kind in KINDS)}
    route = DirectRoute(posting_to(vendors))
    route.vendors = vendors
    yield route
    route.close()


def received(route, protocol, body, candidate):
    """What the vendor was sent, and took at the first attempt. None if the gateway says that the model cannot.

    The client must get whatever thinking the vendor shows.
    """
    vendor, route.candidate = route.vendors[candidate.provider], candidate
    vendor.reset()
    response = route.send(protocol, body | {"model": "agent/role"})
    assert [(each.rule, each.reply.body, each.body) for each in vendor.refused] == []
    assert response.status == 200 or response.cause == "unsupported", response.body
    assert any(THOUGHT in str(each.reply) for each in vendor.exchanges) == (THOUGHT.encode() in response.body)
    return vendor.exchanges[0].body if response.status == 200 else None


@pytest.mark.parametrize("client", SPEAKERS)
def test_a_request_keeps_its_meaning_there_and_back(route, client):
    own = SPEAKERS[client]
    for random in seeded(40, client):
        body = random_request(random, client)
        valid = route.vendors[own.provider].post(PATHS[client], without_surrogates(body) | {"model": own.name}, HEADERS)
        assert valid.status == 200, valid.reply.body

        for other in sorted(SPEAKERS.keys() - {client}):
            there = received(route, client, body, SPEAKERS[other])
            assert meaning(there) == meaning(body)
            assert meaning(received(route, other, there, own)) == meaning(body)


@pytest.mark.parametrize("client", SPEAKERS)
def test_every_vendor_takes_a_request_unless_the_gateway_names_what_its_model_lacks(route, client):
    served = set()
    for random in seeded(15, client, "vendors"):
        body = without_surrogates(random_request(random, client))
        served |= {each.name for each in OTHERS if received(route, client, body, each)}
    assert served == {each.name for each in OTHERS}


@pytest.mark.parametrize("client", SPEAKERS)
def test_the_sdk_gets_each_reply_of_a_tool_loop_in_which_the_model_changes(route, client):
    for random in seeded(8, client, "replies"):
        history, candidates = [{"role": "user", "content": "Go."}], random.sample([*SPEAKERS.values(), *OTHERS], 2)
        for _ in range(4):
            route.candidate = random.choice(candidates)
            vendor, answer = route.vendors[route.candidate.provider], random_answer(random, "fg")
            vendor.reset()
            answer.deltas = without_surrogates(answer.deltas)
            for call in answer.calls:
                call.arguments = without_surrogates(call.arguments)
            vendor.say(answer)

            reply = route.ask(client, history, stream=random.random() < 0.5, tools="fg").to_dict(warnings=False)

            # Nothing shows which account encrypted a passed-through reply's reasoning, so that refusal is mended.
            assert {each.rule for each in vendor.refused} <= {"openai.encrypted_content"}
            text, calls = said_in(client, reply)
            assert text == "".join(answer.deltas)
            assert [call[1:] for call in calls] == [(call.name, call.arguments) for call in answer.calls]
            history += continuation(client, reply, [call[0] for call in calls], without_surrogates(random_text(random)))


def continuation(protocol, reply, ids, text):
    """The reply as a client sends it back, with a result for each call, or else the user's next turn."""
    if protocol == "messages":
        results = [{"type": "tool_result", "tool_use_id": each, "content": text} for each in ids]
        return [{"role": "assistant", "content": reply["content"]}, {"role": "user", "content": results or text}]
    asked = [] if ids else [{"role": "user", "content": text}]
    if protocol == "responses":
        results = [{"type": "function_call_output", "call_id": each, "output": text} for each in ids]
        return [*reply["output"], *results, *asked]
    results = [{"role": "tool", "tool_call_id": each, "content": text} for each in ids]
    return [reply["choices"][0]["message"], *results, *asked]


@pytest.mark.parametrize("speaker", ["developer", "user", "assistant"])
def test_a_message_between_a_call_and_its_result_is_moved_out_of_the_way(route, speaker):
    calls = [{"type": "function_call", "call_id": each, "name": "f", "arguments": "{}"} for each in "ab"]
    first, second = ({"type": "function_call_output", "call_id": each, "output": each} for each in "ab")
    body = {"input": [{"role": "user", "content": "Go."}, *calls, first, {"role": speaker, "content": "Hm."}, second]}

    sent = received(route, "responses", body, SPEAKERS["chat"])["messages"]

    said, late = ("Hm.", []) if speaker == "assistant" else (None, ["Hm."])
    assert [message["content"] for message in sent] == ["Go.", said, "a", "b", *late]
    assert meaning(received(route, "responses", body, SPEAKERS["messages"]))["said"] == meaning(body)["said"]


def test_mistral_gets_no_empty_turn_of_the_assistant(route):
    history = [{"role": role, "content": text} for role, text in [("user", "A"), ("assistant", ""), ("user", "B")]]
    sent = received(route, "chat", {"messages": history}, model("mistral", "mistral-small-2603"))
    assert (sent["messages"], route.response.fitted) == (history[::2], ("empty_message:dropped",))
