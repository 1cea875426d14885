"""However a stream's bytes are split, the client gets the same bytes and the trace the same usage."""

import asyncio
import re

import pytest

from support.cases import seeded
from support.relaying import MODELS, random_pieces, random_stream, relayed

ENDINGS = {"chat": b"data: [DONE]", "messages": b"event: message_stop", "responses": b"event: response.completed"}


@pytest.mark.parametrize("client", MODELS)
@pytest.mark.parametrize("provider", MODELS)
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"], ids=repr)
def test_whole_and_cut_streams(client, provider, end):
    async def check(random):
        events = [each.replace(b"\n", end) for each in await random_stream(random, provider)]
        events.insert(random.randrange(len(events)), b": a comment" + end * 2)
        whole = b"".join(events)
        sent, (outcome, usage, _, estimated) = expected = await relayed(client, provider, [whole])
        assert (outcome, estimated) == ("ok", False)
        assert usage.output_tokens == int(re.findall(rb'"(?:output|completion)_tokens": (\d+)', whole)[-1])
        assert re.search(rb"(^|[\r\n])" + re.escape(ENDINGS[client]), sent)

        inside_characters_and_line_ends = re.split(rb"(?<=[\r\x80-\xff])", whole)
        for pieces in (events, inside_characters_and_line_ends, random_pieces(random, whole)):
            assert await relayed(client, provider, filter(None, pieces)) == expected

        half = events[: len(events) // 2]
        assert await relayed(client, provider, half) == await relayed(client, provider, [b"".join(half)])
        cut = whole[: random.randrange(1, len(b"".join(half)))]
        sent, (outcome, *_) = expected = await relayed(client, provider, [cut])
        assert outcome == "cut"
        assert b"broke off" in sent
        assert await relayed(client, provider, random_pieces(random, cut)) == expected

    for random in seeded(2, client, provider, end):
        asyncio.run(check(random))


@pytest.mark.parametrize(
    ("protocol", "old", "new"),
    [
        ("chat", b'"usage": {', b'"usage" : {'),
        ("chat", b'"finish_reason": "', b'"finish_reason" : "'),
        ("chat", b'"index": 0, "delta": {"content"', b'"delta": {"content"'),
        ("responses", b'"usage": {', b'"other": {'),
        ("messages", b'"usage": {', b'"other": {'),
        ("chat", b'"usage": {', b'"other": {'),
    ],
)
def test_a_stream_is_billed_the_same_whether_its_events_are_read_or_skimmed(protocol, old, new):
    async def check(random):
        events = [each.replace(old, new) for each in await random_stream(random, protocol) if b"[DONE]\n" not in each]
        events[1:2] = [events[1].replace(b'"service_tier": "default"', b'"service_tier": "flex"')]
        assert await relayed(protocol, protocol, events) == await relayed(protocol, protocol, [b"".join(events)])

    for random in seeded(4, protocol):
        asyncio.run(check(random))
