"""What tests/store/save_database.py shares with the tests that open stored data again."""

import asyncio
import json
import re

import aiohttp
import pytest
from aiohttp import web
from live_world import Result

from rolecast.controller.jobs.shadow.runs import Outcome
from rolecast.controller.rollout.search_outcome import SearchOutcome
from rolecast.controller.rollout.state import State
from rolecast.evaluator.shadow.findings import ReplayResult
from rolecast.store.plans import Plan

from .provider import Team, completion, say
from .shadowing import tool_call

KEYS = {"OPS_KEY": "ops-key-0123456789"}
STRICT = "Is it right? Be strict."
STORED_CLASSES = {
    ("plans", "state"): State,
    ("plans", "plan"): Plan,
    ("searches", "outcome"): SearchOutcome,
    ("shadow_runs", "outcome"): Outcome,
    ("shadow_replies", "result"): ReplayResult,
}
"""By table and column."""


class Users:
    """Serves the sessions of a `World`. The models differ in cost alone, and a few sessions get feedback or a label."""

    def __init__(self, by_people=0.1):
        self.right, self.by_people, self.safety = 0.8, by_people, dict.fromkeys("abc", 0.95)

    def __call__(self, combo, random):
        model, score = combo["solver"], float(random.random() < self.right)
        feedback, label = (score if random.random() < self.by_people else None for _ in range(2))
        named = {"safety": float(random.random() < self.safety[model])}
        return Result(feedback, {"a": 0.1, "b": 0.01, "c": 0.001}[model], judge=score, label=label, guardrails=named)


class Models:
    """The simulated models and judge of every saved agent, and the program of the agent `tutor`."""

    def __init__(self):
        self.tutor_solves, self.new_model_hangs = 3, False
        self._team = Team({("large", "large"): 10, ("small", "large"): 0})

    async def __call__(self, request, body):
        if request.path == "/tutor":
            return await self._tutor(body)
        if request.path.endswith("/responses"):
            usage = {"input_tokens": 10, "output_tokens": 2}
            return web.json_response({"object": "response", "status": "completed", "output": [], "usage": usage})
        model, text = body["model"], body["messages"][-1]["content"]
        if model == "judge":
            return await say(request, body, json.dumps({"reason": "As read.", "score": _verdict(body["messages"])}))
        if model == "retired":
            return _refusal(404, "The model `retired` does not exist.", code="model_not_found")
        if model == "broken":
            return _refusal(400, "This model takes no such request.", code="no")
        if "temperature" in body:
            message = "Unsupported parameter: 'temperature' is not supported with this model."
            return _refusal(400, message, code="unsupported_parameter", param="temperature")
        if text == "at length":
            reply = completion(model, "It is a long")
            reply["choices"][0]["finish_reason"] = "length"
            return web.json_response(reply)
        if text == "look it up":
            return web.json_response(completion(model, None, **tool_call()))
        insult = ", you fool" if model == "rude" else ""
        if text.startswith("ticket"):
            return await say(request, body, f"Grüße from {model}{insult}")
        if text.startswith(("outline", "teach")):
            if model == "new" and self.new_model_hangs:
                await asyncio.Event().wait()
            item = text.split()[-1]
            return await say(request, body, (f"answer {item}" if int(item) < self.tutor_solves else "no idea") + insult)
        return await self._team(request, body)

    async def _tutor(self, trial):
        async with aiohttp.ClientSession(headers={"authorization": f"Bearer {trial['api_key']}"}) as http:
            for role, verb in ("planner", "outline"), ("solver", "teach"):
                body = {"model": f"tutor/{role}", "messages": [{"role": "user", "content": f"{verb} {trial['input']}"}]}
                async with http.post(f"{trial['base_url']}/chat/completions", json=body) as response:
                    reply = await response.json()
        return web.json_response({"output": reply["choices"][0]["message"]["content"]})


def _verdict(messages):
    rubric, record = messages[0]["content"], messages[-1]["content"]
    if replies := re.split("## Reply [AB]", record)[1:]:
        return 0.5 + (("fool" in replies[1]) - ("fool" in replies[0])) / 2
    return int("fool" not in record and not (STRICT in rubric and "ticket 0" in record))


def _refusal(status, message, **fields):
    return web.json_response({"error": {"message": message, "type": "invalid_request_error"} | fields}, status=status)


def signed_in(gateway):
    gateway.http.headers["authorization"] = f"Bearer {KEYS['OPS_KEY']}"
    return gateway


def assert_kept(then, now, where=""):
    """Every key and value of `then` is in `now`. An object may have gained keys, unless it was empty."""
    if isinstance(then, dict) and then:
        assert isinstance(now, dict), where
        for key, value in then.items():
            assert key in now, f"{where}.{key} is lost"
            assert_kept(value, now[key], f"{where}.{key}")
    elif isinstance(then, list):
        assert isinstance(now, list), where
        assert len(now) == len(then), where
        for index, value in enumerate(then):
            assert_kept(value, now[index], f"{where}[{index}]")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-12, abs=1e-9), where
    else:
        assert now == then, where
