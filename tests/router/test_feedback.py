import pytest


def test_feedback_sent_again_replaces_the_score(gateway):
    gateway.call("rated")
    before = sum(row["scored"] for row in gateway.status()["combos"])
    for score in (0.2, 0.2, 0.9):
        gateway.feedback("rated", score).raise_for_status()

    assert (gateway.session("rated")["score"], gateway.session("rated")["ended_at"]) == (0.9, None)
    assert sum(row["scored"] for row in gateway.status()["combos"]) == before + 1


def test_two_agents_keep_the_same_session_id_apart(gateway):
    gateway.call("1")
    gateway.call("1", model="other/writer")
    gateway.feedback(1, 0.9).raise_for_status()

    assert (gateway.session("1")["score"], gateway.session("1", "other")["score"]) == (0.9, None)
    assert len(gateway.session("1")["calls"]) == 1


def test_a_session_can_end_with_a_score(gateway):
    gateway.http.post("/s/a%2Fb%20%C3%A9/v1/chat/completions", json={"model": "gpt-4o", "messages": []})
    gateway.http.post("/v1/sessions/end", json={"agent": "research", "session": "a/b é", "score": 0})

    session = gateway.session("a%2Fb%20%C3%A9")
    assert session["score"] == 0
    assert session["ended_at"]


@pytest.mark.parametrize("score", ["1.5", "-0.1", "NaN", "1e999", "true", '"0.5"', "null"])
def test_a_score_outside_0_to_1_is_refused(gateway, score):
    gateway.call("strict")
    reply = gateway.http.post("/v1/feedback", content=f'{{"agent": "research", "session": "strict", "score": {score}}}')

    assert (reply.status_code, reply.json()["error"]["type"]) == (400, "invalid_request_error")
    assert gateway.session("strict")["score"] is None


def test_feedback_for_what_does_not_exist_says_so(gateway):
    assert gateway.feedback("never", 1).json()["error"]["code"] == "session_not_found"
    assert "Did you mean 'research'" in gateway.feedback("x", 1, agent="reserch").json()["error"]["message"]
    assert gateway.feedback("nul\0", 1).status_code == 400
    assert gateway.call("x" * 300).status_code == 400


def test_a_call_without_a_session_gets_the_champion_and_is_not_counted(gateway):
    before = gateway.status()["combos"]
    reply = gateway.call()

    assert reply.headers["x-rolecast-reason"] == "champion"
    assert "x-rolecast-session" not in reply.headers
    assert gateway.status()["combos"] == before
