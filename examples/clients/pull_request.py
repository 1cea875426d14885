"""Scores work by a later event. Two processes, days apart, share only the name of a branch.

python pull_request.py write BRANCH TASK    prints a patch
python pull_request.py closed < EVENT       reads GitHub's `pull_request` event, and reports whether it was merged
"""

import json
import os
import sys
from typing import Any

from rolecast.client import ReportError, session

URL = os.environ.get("ROLECAST_URL", "http://127.0.0.1:4100")
KEY = os.environ.get("ROLECAST_API_KEY", "unused")


def write(branch: str, task: str) -> None:
    from openai import OpenAI

    client = OpenAI(base_url=f"{URL}/v1", api_key=KEY)
    with session("coder", id=branch):
        print(client.responses.create(model="coder/author", instructions="Write a patch.", input=task).output_text)


def closed(event: dict[str, Any]) -> None:
    if event["action"] != "closed":
        return
    pull = event["pull_request"]
    try:
        session("coder", id=pull["head"]["ref"]).score(pull["merged"])
    except ReportError as error:
        if error.code != "session_not_found":  # That one is a branch which the agent did not write.
            raise


match sys.argv[1:]:
    case ["write", branch, task]:
        write(branch, task)
    case ["closed"]:
        closed(json.load(sys.stdin))
    case _:
        sys.exit(__doc__)
