"""The OpenAI SDK: the planner speaks Chat Completions, and the solver streams over Responses."""

import os

from openai import OpenAI

from rolecast.client import session

URL = os.environ.get("ROLECAST_URL", "http://127.0.0.1:4100")
KEY = os.environ.get("ROLECAST_API_KEY", "unused")
QUESTION = "What is the capital of Peru?"

client = OpenAI(base_url=f"{URL}/v1", api_key=KEY)

with session("research") as s:
    ask = f"Plan, in one line, how to answer: {QUESTION}"
    reply = client.chat.completions.create(model="research/planner", messages=[{"role": "user", "content": ask}])
    plan = reply.choices[0].message.content
    with client.responses.stream(model="research/solver", instructions=plan, input=QUESTION) as stream:
        answer = stream.get_final_response().output_text
    s.score("Lima" in answer)

print(s.id, answer)
