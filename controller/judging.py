"""Has the judge score the sampled sessions that have ended."""

import asyncio
from functools import partial

from ..evaluator.judge import Verdict, ask_judge, rubric_hash, session_record
from ..router.gateway import Gateway
from ..router.tracing import Purpose
from ..store.calls import INTERRUPTIONS, calls_of
from ..store.scores import due_for_judge, save_verdict

_AT_ONCE = 8
_ATTEMPTS = 5


async def judge_ended_sessions(gateway: Gateway, name: str) -> None:
    """Works off the agent's queue. A session whose judge was unreachable is tried again at a later step."""
    started = gateway.clock()
    while (agent := gateway.settings.agents.get(name)) and agent.judge:
        due = await asyncio.to_thread(
            due_for_judge,
            gateway.database,
            name,
            quiet_since=gateway.clock() - agent.session_idle,
            tried_before=started - agent.interval / 2,
            limit=_AT_ONCE,
        )
        reached = await asyncio.gather(*(_judge(gateway, name, session, attempts) for session, attempts in due))
        if not any(reached):
            return


async def _judge(gateway: Gateway, name: str, session: str, attempts: int) -> bool:
    """Whether the judge could be reached."""
    calls = await asyncio.to_thread(calls_of, gateway.database, name, session)
    settings = gateway.settings
    if name not in settings.agents or (judge := settings.agents[name].judge) is None:
        return False
    candidate, purpose = settings.models[judge.model], Purpose(name, "judge", "judge", session)
    verdict, call = await ask_judge(gateway.upstream, judge, candidate, session_record(calls), purpose, gateway.clock)
    await gateway.record(call)
    save = partial(save_verdict, gateway.database, name, session, gateway.clock(), rubric=rubric_hash(judge, candidate))
    reached = call.outcome not in INTERRUPTIONS
    if isinstance(verdict, Verdict):
        await asyncio.to_thread(save, state="scored", score=verdict.score, reason=verdict.reason)
        gateway.metrics.scored(name, "judge", verdict.score)
    else:
        again = not reached and attempts + 1 < _ATTEMPTS
        await asyncio.to_thread(save, state="due" if again else "failed", score=None, reason=verdict.reason)
    return reached
