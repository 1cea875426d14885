"""Reads the sessions of a canary that an eval set has passed."""

from ..guard import Canary, Served
from ..state import Challenge, Turn
from .traffic import Reader, Sessions

_RECENT_S = 7 * 86400
_MOST_SESSIONS = 2000


def canary_of(turn: Turn, challenge: Challenge, traffic: Sessions) -> Canary:
    agent, live = turn.agent, turn.state.live
    reader, limit = Reader(agent, live.pace, turn.now), max(_MOST_SESSIONS, 100 * agent.guard.sessions)

    def served(reason: str, arm: str, since: float) -> list[Served]:
        return [
            Served(reader.score(session), session.has_errors, session.cost_usd, session.latency_s)
            for session in traffic.latest(reason, since, limit)
            if session.arm == arm and session.calls
        ]

    challenger = served("canary", challenge.arm, challenge.since)
    champion = served("champion", live.watch.arm, challenge.since)
    if len(champion) < len(challenger):  # Too few ran beside the canary, so the week before stands in.
        champion = served("champion", live.watch.arm, challenge.since - _RECENT_S)
    return Canary(challenger, champion, live.pace.has_scores or live.pace.source == "judge")
