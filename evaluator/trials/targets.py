"""Runs the user's agent on one item: as a command, or at an address."""

import asyncio
import json
import marshal
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import urlsplit

import httpx

from ...config.schema import Eval
from ...config.secrets import SHORTEST_KEY, gateway_variables, provider_keys, provider_variables
from ...config.settings import Settings, keys_in
from ...router.json_size import values_size
from ..datasets.items import Item
from ..scoring.unscored import Unscored
from .time_limit import Waited, time_limit

_MIB = 2**20
_MAX_OUTPUT = _MIB
"""What a trial scores and stores."""
_MAX_PRINTED = 256 * _MIB
_MAX_REPLY = 16 * _MIB
_MAX_PARSED = 96 * _MIB
"""About a million JSON values."""
_ENCODINGS = ("", "identity", "gzip", "deflate")
"""Each chunk is unpacked whole. With these it grows at most a thousand times."""
_SUPERVISOR = (sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py")))
_CLEAN_UP_S = 5
_KILLED = Unscored("the process that supervises the agent was stopped from outside")
_NOT_THE_AGENTS_FAULT = (401, 403, 404, 405, 408, 429, 502, 503, 504)


@dataclass(frozen=True)
class TrialAccess:
    """The session, key and address with which one trial calls the gateway."""

    session: str
    key: str
    gateway_url: str

    @property
    def root(self) -> str:
        return f"{self.gateway_url}/s/{self.session}"


@dataclass(frozen=True)
class Answered:
    """The agent gave an output, which is still to be scored."""

    output: Any


@dataclass(frozen=True)
class Failed:
    """The agent crashed, was too slow or said too much. That scores 0, unless `blame` finds a fault."""

    reason: str
    timed_out: bool = False


def _too_slow(spec: Eval) -> Failed:
    return Failed(f"the agent gave no answer within eval.timeout ({spec.timeout:g} s)", timed_out=True)


def without_secrets(environment: Mapping[str, str], settings: Settings) -> dict[str, str]:
    """The environment less the gateway's keys, database address and webhook, under whatever names they stand."""
    names = gateway_variables(settings)
    secrets = [key for name in names for key in keys_in(name) if len(key) >= SHORTEST_KEY]
    secrets += provider_keys(settings)
    names |= {*provider_variables(settings), "PROMETHEUS_MULTIPROC_DIR"}  # The second would mix its metrics with ours.
    if settings.database.startswith("postgresql"):
        secrets.append(settings.database.partition("://")[2])
    if webhook := settings.alerts.webhook:
        secrets.append(webhook)
        names |= {name for name, value in environment.items() if _is_secret_part(value, webhook)}
    return {
        name: value
        for name, value in environment.items()
        if name not in names and not any(secret in value for secret in secrets)
    }


def _is_secret_part(value: str, address: str) -> bool:
    """As in https://host/${TOKEN}. The host, or a plain word, is more likely something that the agent needs."""
    parts = urlsplit(address)
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/"
    return len(value) >= 8 and value in address and value not in origin and not re.fullmatch("[a-z]{,15}", value)


async def run_command(
    spec: Eval,
    folder: Path,
    environment: Mapping[str, str],
    item: Item,
    access: TrialAccess,
    waited: Waited | None = None,
) -> Answered | Failed | Unscored:
    variables = {
        "ROLECAST_EVAL": "1",
        "ROLECAST_SESSION": access.session,
        "OPENAI_BASE_URL": f"{access.root}/v1",
        "OPENAI_API_BASE": f"{access.root}/v1",
        "OPENAI_API_KEY": access.key,
        "ANTHROPIC_BASE_URL": access.root,
        "ANTHROPIC_API_KEY": access.key,
    }
    arguments = ["/bin/sh", "-c", spec.run] if isinstance(spec.run, str) else list(spec.run or ())
    environment = {**environment, **variables}
    with TemporaryFile() as stdin:
        stdin.write(json.dumps({"id": item.raw_id, "input": item.input}).encode() + b"\n")
        stdin.seek(0)
        request = marshal.dumps((arguments, environment, stdin.fileno(), _MAX_PRINTED, _MAX_OUTPUT))
        try:
            supervisor = await asyncio.create_subprocess_exec(
                *_SUPERVISOR,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                pass_fds=[stdin.fileno()],
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            return _cannot_start(arguments[0], error.strerror)
    assert supervisor.stdin
    assert supervisor.stdout
    supervisor.stdin.write(request)
    reading = asyncio.create_task(supervisor.stdout.read())
    try:
        async with time_limit(spec.timeout, waited):
            report = await asyncio.shield(reading)
            code = await supervisor.wait()
    except TimeoutError:
        return _too_slow(spec)
    finally:
        if not supervisor.stdin.is_closing():  # Closing it says nothing while a forked process has it open too.
            supervisor.stdin.write(b"stop")
        supervisor.stdin.close()
        # It is never killed, as it may still be killing. Only a process that is stuck in the kernel takes this long.
        await asyncio.wait([reading, asyncio.create_task(supervisor.wait())], timeout=_CLEAN_UP_S)
    return _KILLED if code else _result_of(arguments[0], marshal.loads(report))


def _cannot_start(program: str, cause: str | None) -> Unscored:
    return Unscored(f"`run` cannot start '{program}': {cause}")


def _result_of(program: str, report: str | tuple[int | None, int, bytes, bytes]) -> Answered | Failed | Unscored:
    """Reads what `supervisor.py` has reported."""
    if isinstance(report, str):
        return _cannot_start(program, report)
    code, printed, stdout, stderr = report
    if printed > _MAX_PRINTED:
        return Failed(f"the agent printed more than {_MAX_PRINTED // _MIB} MiB. Have it write its log to a file")
    if code is None:
        return _KILLED
    if code == 0:
        return Answered(_text(stdout))
    last_line = _text(stderr[-500:]).rpartition("\n")[2]
    return Failed(f"the agent exited with code {code}" + (f": {last_line}" if last_line else ""))


def _text(data: bytes | bytearray) -> str:
    return data.decode("utf-8", "replace").strip()


async def call_url(
    spec: Eval, http: httpx.AsyncClient, item: Item, access: TrialAccess, waited: Waited | None = None
) -> Answered | Failed | Unscored:
    body = {
        "id": item.raw_id,
        "input": item.input,
        "session": access.session,
        "base_url": f"{access.root}/v1",
        "api_key": access.key,
        "eval": True,
    }
    headers = {"content-type": "application/json", "accept-encoding": "gzip", **spec.headers}
    try:
        async with (
            time_limit(spec.timeout, waited),
            http.stream("POST", spec.url or "", content=json.dumps(body), headers=headers) as response,
        ):
            if (encoding := response.headers.get("content-encoding", "")).lower() not in _ENCODINGS:
                return Unscored(f"eval.url answered with Content-Encoding {encoding[:40]!r}. Send gzip, or none")
            reply, is_whole = await _read(response)
    except TimeoutError:
        return _too_slow(spec)
    except httpx.HTTPError as error:
        return Unscored(f"eval.url cannot be reached ({type(error).__name__})")
    start = _text(reply[:800])[:200].strip()
    if not response.is_success:
        reason = f"the agent answered with status {response.status_code}: {start}"
        return Unscored(reason) if response.status_code in _NOT_THE_AGENTS_FAULT else Failed(reason)
    if not is_whole:
        return Failed(f"the agent's reply is larger than {_MAX_REPLY // _MIB} MiB")
    if values_size(bytes(reply)) > _MAX_PARSED:
        return Failed("the agent's reply has too many JSON values to be read")
    try:
        output = json.loads(reply)["output"]
        text = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
    except (ValueError, KeyError, TypeError, RecursionError):
        return Unscored(f'the agent must answer {{"output": …}}, but sent {start!r}')
    if len(text.encode("utf-8", "replace")) > _MAX_OUTPUT:
        return Failed(f"the agent's output is larger than {_MAX_OUTPUT // _MIB} MiB")
    return Answered(output)


async def _read(response: httpx.Response) -> tuple[bytearray, bool]:
    """The body up to the limit, and whether that is all of it."""
    body = bytearray()
    async for chunk in response.aiter_bytes():
        if len(body) + len(chunk) > _MAX_REPLY:
            return body or bytearray(chunk[:_MIB]), False
        body += chunk
    return body, True
