"""A two-role agent that names the capital of a traveller's destination. It knows roles, and no model.

As an eval's `run:` command it reads {"id", "input"} and prints its answer. The gateway sets OPENAI_BASE_URL.
"""

import json
import os
import sys
from collections.abc import Callable

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

# Small models need examples more than instructions.
PROMPTS = {
    "reader": (
        "Name the country that the traveller is going to.",
        [("I live in Spain and fly to Kenya.", "Kenya"), ("We are off to Peru, leaving from Italy.", "Peru")],
    ),
    "geographer": ("Name the capital of the country.", [("Kenya", "Nairobi"), ("Peru", "Lima")]),
}


def ask(client: OpenAI, role: str, text: str, show: Callable[[str, str], None]) -> str:
    instruction, examples = PROMPTS[role]
    messages: list[ChatCompletionMessageParam] = [{"role": "system", "content": instruction}]
    for question, answer in examples:
        messages.append({"role": "user", "content": question})
        messages.append({"role": "assistant", "content": answer})
    messages.append({"role": "user", "content": text})
    reply = ""
    for chunk in client.chat.completions.create(
        model=f"travel/{role}", messages=messages, stream=True, max_tokens=8, temperature=0, stop=["\n"]
    ):
        if chunk.choices and (piece := chunk.choices[0].delta.content):
            show(role, piece)
            reply += piece
    return reply.strip()


def capital(client: OpenAI, message: str, show: Callable[[str, str], None] = lambda role, piece: None) -> str:
    """`show` gets each piece of each role's reply as it arrives."""
    return ask(client, "geographer", ask(client, "reader", message, show), show)


if __name__ == "__main__":
    print(capital(OpenAI(api_key=os.environ.get("OPENAI_API_KEY", "unused")), json.load(sys.stdin)["input"]))
