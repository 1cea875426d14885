"""What is fuzzed. A target may raise `InputError`, and any other exception is a finding."""

import asyncio
import gzip
import io
import json
import re
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import seeds

from rolecast.config.load import load
from rolecast.config.schema import Agent
from rolecast.evaluator.datasets.items import read_eval_set
from rolecast.evaluator.datasets.tables import read_prices, read_table
from rolecast.evaluator.imports.history import History
from rolecast.evaluator.imports.roles import RoleFinder
from rolecast.evaluator.imports.scores import session_scores
from rolecast.evaluator.imports.sessions import Options, Selection
from rolecast.evaluator.scoring import matching
from rolecast.evaluator.scoring.verdicts import Verdict, parse_verdict
from rolecast.router.errors import ApiError
from rolecast.router.upstream.dispatch import Dispatcher
from support.direct import PROTOCOLS, whole
from support.random_requests import random_request
from support.relaying import MODELS, random_pieces, random_stream, relayed

PAIRS = [(client, provider) for client in MODELS for provider in MODELS]
"""An input's first byte chooses one."""
LOOP = asyncio.new_event_loop()
SCRATCH = TemporaryDirectory()
AGENT = Agent.model_validate({"roles": {"solver": ["large"]}})


class Target(NamedTuple):
    run: Callable
    seeds: Callable
    source: str
    """The folder whose words the fuzzer tries."""


def saved(name, data):
    (path := Path(SCRATCH.name, name)).write_bytes(data)
    return path


def stream(data):
    pair, data = PAIRS[sum(data[:1]) % len(PAIRS)], data[1:]
    pieces = [each for piece in random_pieces(Random(data), data, 3) for each in re.split(rb"(?<=\n\n)", piece)]
    whole, split = (LOOP.run_until_complete(relayed(*pair, filter(None, each))) for each in ([data], pieces))
    assert whole[0] == split[0], f"bytes-{pair[0]}-{pair[1]}"
    assert whole[1] == split[1], f"trace-{pair[0]}-{pair[1]}-{whole[1][0]}-{split[1][0]}"


def stream_seeds():
    for number, (_, provider) in enumerate(PAIRS * 2):
        events = b"".join(LOOP.run_until_complete(random_stream(Random(number), provider)))
        yield bytes([number]) + (events.replace(b"\n", b"\r\n") if number % 4 == 0 else events)


def request(data):
    async def post(*_):
        return whole({"error": {"message": "Slow down."}}, 429)

    client, provider = PAIRS[sum(data[:1]) % len(PAIRS)]
    try:
        parsed = PROTOCOLS[client].parse(data[1:])
    except ApiError:
        return
    assert LOOP.run_until_complete(Dispatcher(post).send(MODELS[provider], parsed, {}, None)).status in (400, 429)
    parsed.endpoint.transcript(parsed)


def request_seeds():
    for number, (client, _) in enumerate(PAIRS * 3):
        yield bytes([number]) + json.dumps(random_request(Random(number), client) | {"model": "a/b"}).encode()


def verdict(data):
    reply, _, record = data.decode("utf-8", "replace").partition("\0")
    found = parse_verdict(reply, record)
    assert not isinstance(found, Verdict) or 0 <= found.score <= 1


def scored(data):
    output, _, expected = data.decode("utf-8", "replace").partition("\0")
    for scorer in (matching.f1, matching.contains, matching.number, matching.choice, matching.json_fields):
        score = scorer(output, expected[:200])
        assert not isinstance(score, float) or 0 <= score <= 1


def eval_set(suffix, data):
    for item in read_eval_set(saved(f"cases.{suffix}", data)).items:
        json.dumps([item.input, item.expected], allow_nan=False)  # They are sent to the agent and the scorer.


def workbook(data):
    """The bytes are the first sheet's XML, since nearly any change to a zip archive only breaks its checksum."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (seeds.workbook_parts() | {seeds.SHEET: data}).items():
            archive.writestr(name, content)
    eval_set("xlsx", packed.getvalue())


def table(data):
    (read_prices if data.startswith(b"model") else read_table)(saved("table.csv", data))


def imported(data):
    with TemporaryFile() as spool:
        history = History(spool)
        history.read(saved("past.json", data))
        selection = Selection(history, RoleFinder("desk", AGENT, {}), Options(limit=9))
    scores = session_scores(history.scores(), selection.found, None, None)
    list(selection.imports("desk", "", scores.by_session, (), 0))


def import_seeds():
    files = seeds.trace_files()
    return [*files, gzip.compress(files[-1], mtime=0)]


SETS = "evaluator/datasets"
TARGETS = {
    "stream": Target(stream, stream_seeds, "router/protocols"),
    "request": Target(request, request_seeds, "router/protocols"),
    "verdict": Target(verdict, lambda: seeds.VERDICTS, "evaluator/scoring"),
    "answer": Target(scored, lambda: seeds.ANSWERS, "evaluator/scoring"),
    "json": Target(partial(eval_set, "json"), seeds.json_sets, SETS),
    "yaml": Target(partial(eval_set, "yaml"), seeds.yaml_sets, SETS),
    "csv": Target(partial(eval_set, "csv"), lambda: seeds.CSV_SETS, SETS),
    "xlsx": Target(workbook, lambda: [seeds.workbook_parts()[seeds.SHEET]], SETS),
    "parquet": Target(partial(eval_set, "parquet"), seeds.parquet_sets, SETS),
    "table": Target(table, lambda: seeds.TABLES, SETS),
    "config": Target(lambda data: load(saved("rolecast.yaml", data)), seeds.configs, "config/schema"),
    "import": Target(imported, import_seeds, "evaluator/imports"),
}
