"""Chooses the sessions to import, and completes their calls with a role, a system prompt and tools."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ...config.secrets import hide
from ...router.protocols.base import Json
from ...router.protocols.registry import PIVOT
from ...router.protocols.usage import storable_name
from ...router.wire import dumps
from ...store.imported_sessions import Import, ImportedSession
from ...store.recordings import IMPORT_PREFIX, Recording, hashed_import_id
from .calls import MAX_BYTES, MISSHAPEN, ChatCall, chat_call, misshapen
from .history import History, PlacedSpan
from .roles import RoleFinder, matches
from .spans import Span, Unusable
from .tools import inferred_tools

_LONGEST_ID = 240


@dataclass(frozen=True, slots=True)
class Options:
    """What the user has said about the files."""

    limit: int
    skipped: Sequence[str] = ()
    """The names of spans and models whose calls are not wanted."""
    system: Mapping[str, str] = field(default_factory=dict)
    """By role or model, the prompt of calls that have none. The empty name stands for all others."""
    tools: Mapping[str, list[Json]] = field(default_factory=dict)
    """As `system`, for tools."""


@dataclass(slots=True)
class RoleCall:
    """A call that will be imported."""

    role: str
    call: ChatCall
    started_at: float | None


class Selection:
    """The newest sessions that fit the bounds, and an account of all that is left out or added."""

    def __init__(self, history: History, roles: RoleFinder, options: Options) -> None:
        self._history, self._roles, self._options = history, roles, options
        self.found = history.sessions()
        self.kept: dict[str, list[RoleCall]] = {}
        """Newest first."""
        self.left_out: dict[tuple[str, str], list[str]] = defaultdict(list)
        """The places of calls and sessions, by which of the two they are and the reason."""
        self.beyond_bounds = 0
        self.given: Counter[tuple[str, str]] = Counter()
        """The calls that got their `system` or `tools` from an option, by that and the name that it was given for."""
        self.inferred: dict[str, list[Json]] = {}
        """By role, the tools whose schemas were inferred."""
        self._choose()
        self._infer_tools()

    def imports(
        self, agent: str, version: str, scores: Mapping[str, float], keys: Sequence[str], now: float
    ) -> Iterator[Import]:
        """What is stored, oldest first. `keys` are hidden in it."""
        for name, calls in reversed(self.kept.items()):
            is_plain = len(name) <= _LONGEST_ID and name.isprintable() and name == hide(name, keys).strip()
            session = IMPORT_PREFIX + name if is_plain else hashed_import_id(name)
            recordings = []
            for each in calls:
                call, model = each.call, hide(storable_name(each.call.model), keys)
                request = {"model": f"{agent}/{each.role}"} | call.request
                if "tools" not in request:  # Providers refuse these without tools.
                    request = {
                        key: request[key] for key in request if key not in ("tool_choice", "parallel_tool_calls")
                    }
                texts = [hide(dumps(value).decode(), keys) for value in (request, call.reply)]
                recording = Recording(
                    agent, session, each.role, True, version, model, PIVOT.name, texts[0], texts[1], call.usage,
                    each.started_at or now, call.latency_s,
                )  # fmt: skip
                recordings.append(recording)
            yield ImportedSession(session, {each.role: each.model for each in recordings}, scores.get(name)), recordings

    def _choose(self) -> None:
        room = MAX_BYTES
        for number, (session, spans) in enumerate(self.found.items()):
            calls = self._calls(spans) if len(self.kept) < self._options.limit else None
            given = [each for call in calls or () for each in self._complete(call)]
            size = sum(len(dumps([each.call.request, each.call.reply])) for each in calls or ())
            if size > MAX_BYTES:
                self.left_out["session", f"its calls take more than {MAX_BYTES // 10**6} MB"].append(spans[0].place)
            elif calls is None or size > room:
                self.beyond_bounds = len(self.found) - number
                return
            elif calls:
                self.kept[session] = calls
                self.given.update(given)
                room -= size
            else:
                self.left_out["session", "no model call in it can be imported"].append(spans[0].place)

    def _calls(self, spans: list[PlacedSpan]) -> list[RoleCall]:
        """Two libraries may each log one call, one span inside the other. The innermost that has its text counts."""
        read = [(placed, self._history.lineage(placed.span), *self._read(placed)) for placed in spans]
        usable = {placed.span.id for placed, _, calls, _ in read if calls}
        around = {span.id for _, lineage, calls, _ in read if calls for span in lineage[1:]}
        found: list[RoleCall] = []
        earlier: set[bytes] = set()
        for placed, lineage, calls, reasons in read:
            if placed.span.id in around or (not calls and any(span.id in usable for span in lineage[1:])):
                continue
            for call in calls:
                try:
                    role = self._role(call, lineage)
                except Unusable as error:
                    reasons.append(str(error))
                    continue
                exchange = dumps([role, call.request["messages"], call.reply])
                if exchange not in earlier or call.latency_s is not None:  # A transcript may repeat an earlier one.
                    earlier.add(exchange)
                    found.append(RoleCall(role, call, placed.span.started_at))
            for reason in reasons:
                self.left_out["call", reason].append(placed.place)
        return found

    def _read(self, placed: PlacedSpan) -> tuple[list[ChatCall], list[str]]:
        """The span's calls, and a reason for each that cannot be used."""
        calls, reasons = [], []
        try:
            logged = self._history.calls_in(placed)
        except (Unusable, *MISSHAPEN) as error:
            return [], [str(error) if isinstance(error, Unusable) else misshapen(error)]
        for each in logged:
            try:
                calls.append(chat_call(each))
            except Unusable as error:
                reasons.append(str(error))
        return calls, reasons

    def _role(self, call: ChatCall, lineage: list[Span]) -> str:
        around = (name for span in lineage for name in (span.agent, span.name))
        names = list(dict.fromkeys(filter(None, (call.speaker, *around))))
        models = list(dict.fromkeys(filter(None, (call.asked_for, call.model))))
        if matches(self._options.skipped, [*names, *models]):
            raise Unusable("--skip names it")
        if role := self._roles.role_of(names, models):
            return role
        agents = (call.speaker, *(span.agent for span in lineage))
        telling = next(filter(None, (*agents, *names[1:2], *names, *models)), "*")
        known = ", ".join(f"'{name[:60]}'" for name in (*names[:4], *models[:1]))
        lacks = f"none of its names ({known}) is a role" if known else "nothing names its role"
        raise Unusable(f"{lacks}. Place it with --role {shlex.quote(f'{telling}=ROLE')}")

    def _complete(self, each: RoleCall) -> Iterator[tuple[str, str]]:
        """Adds what the options have for the call, and says what that was."""
        request, options = each.call.request, self._options
        names = (each.call.model, each.call.asked_for, each.role, "")
        if not has_system(request) and (name := next((n for n in names if n in options.system), None)) is not None:
            request["messages"].insert(0, {"role": "system", "content": options.system[name]})
            yield "system", name
        if "tools" not in request and (name := next((n for n in names if n in options.tools), None)) is not None:
            request["tools"] = options.tools[name]
            yield "tools", name

    def _infer_tools(self) -> None:
        """A role that has schemas in some of a session's calls was offered no tools in the others."""
        lacking: dict[str, list[ChatCall]] = defaultdict(list)
        for calls in self.kept.values():
            offered = {each.role for each in calls if "tools" in each.call.request}
            for each in calls:
                if each.role not in offered:
                    lacking[each.role].append(each.call)
        for role, calls in lacking.items():
            if tools := inferred_tools(call.reply for call in calls):
                self.inferred[role] = tools
                for call in calls:
                    call.request["tools"] = tools


def has_system(request: Json) -> bool:
    return any(message["role"] == "system" for message in request["messages"])
