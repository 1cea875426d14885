"""The Anthropic SDK. The code keeps its model name, and `role` decides where each call goes."""

import os

from anthropic import Anthropic

from rolecast.client import role, session

URL = os.environ.get("ROLECAST_URL", "http://127.0.0.1:4100")
KEY = os.environ.get("ROLECAST_API_KEY", "unused")
QUESTION = "What is the capital of Peru?"

client = Anthropic(base_url=URL, api_key=KEY)


def ask(text: str) -> str:
    reply = client.messages.create(
        model="claude-sonnet-4-6", max_tokens=2000, messages=[{"role": "user", "content": text}]
    )
    return "".join(block.text for block in reply.content if block.type == "text")


with session("research") as s:
    with role("planner"):
        plan = ask(f"Plan, in one line, how to answer: {QUESTION}")
    with role("solver"):
        answer = ask(f"{QUESTION}\n\nFollow this plan: {plan}")
    s.score("Lima" in answer)

print(s.id, answer)
