"""The OpenAI Agents SDK: two agents, each a role, and a tool."""

import asyncio
import os

from agents import Agent, OpenAIResponsesModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

from rolecast.client import session

URL = os.environ.get("ROLECAST_URL", "http://127.0.0.1:4100")
KEY = os.environ.get("ROLECAST_API_KEY", "unused")
QUESTION = "What is the capital of Peru?"

set_tracing_disabled(True)  # Traces would go to OpenAI.
client = AsyncOpenAI(base_url=f"{URL}/v1", api_key=KEY)


@function_tool
def capital_of(country: str) -> str:
    """Looks up the capital of a country."""
    return {"Kenya": "Nairobi", "Peru": "Lima"}.get(country, "unknown")


# Given a plain string, the SDK would read "research/" as the name of a provider.
planner = Agent("planner", instructions="Plan in one line.", model=OpenAIResponsesModel("research/planner", client))
solver = Agent("solver", tools=[capital_of], model=OpenAIResponsesModel("research/solver", client))


async def main() -> None:
    async with session("research") as s:
        plan = (await Runner.run(planner, QUESTION)).final_output
        answer = (await Runner.run(solver, f"{QUESTION}\n\nFollow this plan: {plan}")).final_output
        await s.ascore("Lima" in answer)
    print(s.id, answer)


asyncio.run(main())
