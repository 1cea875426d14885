"""Whatever a client or a provider makes large or slow meets a limit, in a real process whose memory is capped."""

import json
import resource
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product

import pytest
from scaling_provider import MIB, ProcessMeter, Provider, request_body

from support.gateway import GatewayProcess, config_for, share, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads and caps memory as Linux does")
CHAT, MESSAGES, RESPONSES = "/v1/chat/completions", "/v1/messages", "/v1/responses"
CAP_MIB = 1024


def capped(folder, provider):
    """Past the cap, the gateway gets a MemoryError, whose traceback fails the tests."""
    config = config_for(provider, roles={"solver": ["large"], "guarded": ["backed"], "hasty": ["hasty"]})
    config["providers"]["mock"] |= {"responses": False}
    config["providers"]["hasty"] = config["providers"]["mock"] | {"timeout": 4}
    config["models"]["hasty"] = config["models"]["large"] | {"provider": "hasty"}
    config["models"]["backed"] = config["models"]["hasty"] | {"fallback": ["small"]}
    gateway = GatewayProcess(folder, config).start()
    gateway.meter = meter = ProcessMeter(gateway.process.pid)
    most = int((meter.mib("VmData") - meter.mib() + CAP_MIB) * MIB)
    resource.prlimit(gateway.process.pid, resource.RLIMIT_DATA, (most, most))
    return gateway


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    provider = Provider()
    yield from share(capped(tmp_path_factory.mktemp("limits"), provider), provider)


@pytest.fixture
def gateway(shared):
    gateway, provider = shared
    gateway.meter.reset_peak()
    yield gateway
    assert gateway.meter.mib("VmHWM") < CAP_MIB
    if gateway.config.pop("limits", None):
        gateway.reload().raise_for_status()
    wait_for(lambda: not provider.answering, 20)
    assert post(gateway).status_code == 200


@pytest.fixture
def sockets():
    with ExitStack() as stack:
        yield stack


def limit(gateway, **limits):
    gateway.config["limits"] = limits
    gateway.reload().raise_for_status()


def post(gateway, path=CHAT, order="whole=10", body=None, session=None, **fields):
    headers = {"tracestate": order} | ({"x-session-id": session} if session else {})
    return gateway.http.post(path, content=body or request_body(path, **fields), headers=headers, timeout=120)


def connect(gateway, sockets, sent):
    connection = sockets.enter_context(socket.create_connection(("127.0.0.1", gateway.http.base_url.port), 30))
    connection.sendall(sent)
    return connection


def head(path, length, *lines):
    return "\r\n".join(
        [f"POST {path} HTTP/1.1", "host: localhost", f"content-length: {length}", *lines, "\r\n"]
    ).encode()


def answer(connection):
    """The status and the error of a connection that the gateway ends."""
    top, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return int(top.split()[1]), json.loads(body)


def at_once(count, call):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(call, range(count)))


def in_chunks(body):
    return (body[start : start + MIB] for start in range(0, len(body), MIB))


def test_twenty_bodies_of_30_mb_at_once_are_served_or_told_to_retry(gateway):
    bodies = {path: request_body(path, 30_000_000) for path in (CHAT, MESSAGES)}

    def call(number):
        path = (CHAT, MESSAGES)[number % 2]
        return post(gateway, path, "wait=200", in_chunks(bodies[path]) if number % 4 > 1 else bodies[path])

    replies = at_once(20, call)

    assert {(each.status_code, each.headers.get("retry-after")) for each in replies} <= {(200, None), (503, "2")}
    assert sum(each.status_code == 200 for each in replies) >= 2


def test_bodies_that_were_refused_half_way_are_not_kept(gateway):
    limit(gateway, body_mb=20)
    body, before = request_body(CHAT, 21 * MIB), gateway.meter.mib()

    statuses = [post(gateway, body=in_chunks(body)).status_code for _ in range(6)]

    assert statuses == [413] * 6
    assert gateway.meter.mib() - before < 30


def test_idle_connections_keep_nothing_of_their_last_request(gateway, sockets):
    refused = head(CHAT, 60_000, "x-session-id: " + "x" * 7000) + b" " * 60_000
    before = gateway.meter.mib()

    for _ in range(500):
        assert connect(gateway, sockets, refused).recv(12) == b"HTTP/1.1 400"

    assert gateway.meter.mib() - before < 12  # They have sent 33 MB.
    sockets.close()
    time.sleep(1.5)  # Until the room that was set aside for them is free for the next test.


def test_large_heads_and_requests_sent_ahead_count_as_memory(gateway, sockets):
    limit(gateway, in_flight_mb=2)
    body, large = request_body(CHAT), "x-long: " + "x" * 60_000
    slow = head(CHAT, len(body), "tracestate: wait=500") + body

    alone = connect(gateway, sockets, head(CHAT, len(body), large) + body).makefile("rb").read()
    assert alone.startswith(b"HTTP/1.1 200")
    held = [connect(gateway, sockets, head(CHAT, 9, large)) for _ in range(6)]

    assert answer(held[-1])[0] == 503
    assert connect(gateway, sockets, slow + head(CHAT, 60_000) + b" " * 60_000).recv(12) == b""
    sockets.close()


@pytest.mark.parametrize("path", [CHAT, MESSAGES])
def test_the_largest_body_is_served_even_where_an_emoji_makes_its_text_four_times_as_large(gateway, path):
    body = request_body(path, 64 * MIB - 200).replace(b"xxxx", "🙂".encode(), 1)

    assert post(gateway, path, body=body).status_code == 200


def test_a_body_of_countless_values_is_refused_and_one_whose_text_only_looks_so_is_served(gateway):
    values = "[" + "{}," * 1_000_000 + "{}]"
    start = '{"model": "research/solver", "max_tokens": 5, "messages": '

    refused = post(gateway, MESSAGES, body=start + values + "}")
    served = post(gateway, MESSAGES, body=start + json.dumps([{"role": "user", "content": f'\\"{values}'}]) + "}")

    assert (refused.status_code, refused.json()["error"]["type"]) == (413, "request_too_large")
    assert served.status_code == 200


def test_a_large_call_waits_for_room_while_ordinary_ones_pass(gateway, sockets):
    limit(gateway, in_flight_mb=16)
    holder = connect(gateway, sockets, head(CHAT, 2 * MIB, "expect: 100-continue"))
    assert holder.recv(12) == b"HTTP/1.1 100"

    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(post, gateway, size=2 * MIB)
        assert post(gateway).status_code == 200
        with pytest.raises(TimeoutError):
            waiting.result(0.5)
        holder.close()
        assert waiting.result().status_code == 200


def test_feedback_and_admin_bodies_count_too(gateway, sockets):
    limit(gateway, in_flight_mb=8)
    holder = connect(gateway, sockets, head("/v1/feedback", MIB, "expect: 100-continue"))
    assert holder.recv(12) == b"HTTP/1.1 100"

    refused = gateway.http.post("/api/agents/research/promote", content=b" " * MIB)

    assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")
    assert "limits.in_flight_mb" in refused.json()["error"]["message"]
    holder.close()


def test_memory_is_level_over_translated_calls(gateway):
    kinds = product((MESSAGES, RESPONSES), (False, True))
    bodies = {(path, stream): request_body(path, 4_000_000, stream) for path, stream in kinds}

    def rounds(count):
        for (path, stream), body in list(bodies.items()) * count:
            assert post(gateway, path, "events=3" if stream else "whole=10", body).status_code == 200
        return gateway.meter.mib()

    before = rounds(2)
    assert rounds(10) - before < 60  # The bodies alone come to 160 MB.


def test_clients_that_stall_in_a_head_or_a_body_are_dropped(gateway, sockets):
    limit(gateway, client_timeout=1)
    anthropic = "anthropic-version: 2023-06-01"
    starts = (
        b"",
        b"POST /v1/chat/comp",
        head(CHAT, 100) + b"{",
        head("/v1/feedback", 100),
        head(MESSAGES, 9, anthropic),
    )
    stalled = [connect(gateway, sockets, start) for start in starts]
    idle = connect(gateway, sockets, b"GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n")

    answers = [answer(each) for each in stalled]

    assert [status for status, _ in answers] == [408] * 5
    assert (answers[2][1]["error"]["code"], answers[4][1]["type"]) == ("client_timeout", "error")
    idle.sendall(b"GET /healthz HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n")
    assert idle.makefile("rb").read().count(b"200 OK") == 2


def test_a_slow_upload_and_a_model_that_thinks_outlast_the_client_timeout(gateway):
    limit(gateway, client_timeout=1)
    body = request_body(CHAT, 600_000)

    def slowly():
        for start in range(0, len(body), 20_000):
            time.sleep(0.1)
            yield body[start : start + 20_000]

    calls = ({"body": slowly()}, {"order": "wait=3000"}, {"order": "thinking=60", "stream": True})
    uploaded, waited, streamed = at_once(3, lambda number: post(gateway, **calls[number]))

    assert (uploaded.status_code, waited.status_code) == (200, 200)
    assert streamed.text.endswith("data: [DONE]\n\n")


@pytest.mark.parametrize("lines", [["x-long: " + "x" * 70_000], ["a: b"] * 300], ids=["long", "many"])
@pytest.mark.parametrize("end", [None, -4], ids=["whole", "unfinished"])
def test_a_head_has_a_limit(gateway, sockets, lines, end):
    status, body = answer(connect(gateway, sockets, head(CHAT, 0, *lines)[:end]))

    assert (status, body["error"]["code"]) == (431, "headers_too_large")


def test_connections_have_a_limit(gateway, sockets):
    limit(gateway, connections=30)

    connections = [connect(gateway, sockets, b"") for _ in range(31)]

    assert answer(connections[-1])[0] == 503
    sockets.close()


def test_clients_that_stop_reading_are_at_fault_and_their_provider_is_not(gateway, shared, sockets):
    """The model's own timeout runs out first, and would count the stall as the provider's silence."""
    limit(gateway, client_timeout=6)
    body = request_body(CHAT, stream=True, model="research/guarded")
    for number in range(5):
        connect(gateway, sockets, head(CHAT, len(body), "tracestate: flood=5", f"x-session-id: deaf-{number}") + body)
    wait_for(lambda: len(shared[1].answering) == 5)

    wait_for(lambda: not shared[1].answering)

    outcomes = [wait_for(lambda n=n: gateway.session(f"deaf-{n}")["calls"], 20)[0]["outcome"] for n in range(5)]
    assert outcomes == ["client_gone"] * 5
    assert post(gateway, model="research/guarded").headers["x-rolecast-model"] == "backed"


@pytest.mark.parametrize(
    ("path", "order", "said"),
    [
        (CHAT, f"whole={400 * MIB}", "larger than 160 MiB"),
        (MESSAGES, f"whole={41 * MIB}", "larger than 40 MiB"),
        (MESSAGES, "values=3000000", "too much memory"),
    ],
)
def test_a_whole_reply_has_a_limit(gateway, path, order, said):
    reply = post(gateway, path, order)

    assert (reply.status_code, said in reply.json()["error"]["message"]) == (502, True)


def test_a_compressed_reply_counts_as_it_is_unpacked(gateway):
    limit(gateway, reply_mb=4)

    assert post(gateway, order=f"gzip={3 * MIB}").json()["choices"][0]["message"]["content"] == "x" * 3 * MIB
    assert post(gateway, order=f"gzip={50 * MIB}").json()["error"]["code"] == "reply_too_large"


@pytest.mark.parametrize(("path", "most"), [(CHAT, 32), (RESPONSES, 8)])
def test_one_event_has_a_limit(gateway, path, most):
    assert f"an event of over {most} MiB" in post(gateway, path, f"event={64 * MIB}", stream=True).text
    assert "x" * 7 * MIB in post(gateway, path, f"event={7 * MIB}", stream=True).text


@pytest.mark.parametrize("path", [CHAT, MESSAGES])
@pytest.mark.parametrize(("order", "said"), [("flood", "larger than 4 MiB"), ("text=300", "has text of over")])
def test_a_stream_has_a_limit(gateway, path, order, said):
    limit(gateway, reply_mb=4, event_mb=1)

    assert said in post(gateway, path, order, stream=True).text[-300:]


def test_a_reply_that_never_ends_meets_a_deadline(gateway):
    limit(gateway, reply_timeout=4.5)
    calls = [(CHAT, "pings", True), (MESSAGES, "pings", True), (CHAT, "trickle", False)]

    replies = at_once(3, lambda n: post(gateway, *calls[n][:2], stream=calls[n][2], model="research/hasty"))

    assert [each.status_code for each in replies] == [200, 200, 504]
    assert all("limits.reply_timeout" in each.text for each in replies)


def test_stalled_clients_do_not_hold_up_a_shutdown(tmp_path, shared, sockets):
    gateway, body = capped(tmp_path, shared[1]), request_body(CHAT, stream=True)
    sockets.callback(gateway.stop)
    for start in (b"POST /v1/ch", head(CHAT, 100) + b"{", head(CHAT, len(body), "tracestate: flood") + body):
        connect(gateway, sockets, start)
    wait_for(lambda: shared[1].answering, 20)

    gateway.process.send_signal(signal.SIGTERM)

    assert gateway.process.wait(30) == 0
    assert "Traceback" not in gateway.log
