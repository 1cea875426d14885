"""The keys of an agent: its roles, what may serve them, and how a challenger is tried."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ..checks.rules import mappings, role_lists
from ..rules import Rulebook
from ..values import (
    Count,
    Duration,
    ModelKey,
    Name,
    NonNegative,
    Period,
    Proportion,
    Text,
    VariableName,
)
from .scoring import Eval, Guardrail, Judge, ObjectiveEntry
from .section import Section, as_list


class Guard(Section):
    """The settings of the canary that comes before a promotion."""

    sessions: Count = 50
    """How many canary sessions a challenger serves before promotion. 0 skips the canary."""
    timeout: Period = 86400
    """After this long, an unfinished canary awaits approval."""
    max_cost_ratio: NonNegative | None = None
    """A challenger that costs more than this many times what the champion does awaits approval."""
    max_latency_ratio: NonNegative | None = None
    """The same for latency."""
    ramp: tuple[Annotated[Proportion, Field(gt=0, le=0.5)], ...] = ()
    """Rising shares of new sessions, such as `[0.25, 0.5]`. A challenger in a live test moves up them, beyond
    `explore`, while it shows no harm."""


class Shadow(Section):
    """The settings for shadow runs, which send stored calls to the other candidates. No user sees those replies."""

    budget_usd: NonNegative
    """The most that one shadow run may spend, its judge included."""
    min_sessions: Annotated[Count, Field(ge=1)] = 30
    """A run starts by itself once this many sessions are stored."""
    sessions: Annotated[Count, Field(ge=1)] = 200
    """The most sessions whose whole requests are kept."""


class Needs(Section):
    """What a role needs its models to be able to do."""

    tools: bool = False
    """Whether the role is given tools."""
    images: bool = False
    """Whether it is shown images."""
    context: Count | None = None
    """The tokens of its largest prompt."""


class Segment(Section):
    """Rules on a session's first request, all of which must hold. With none, only the header names the segment."""

    min_chars: Count | None = None
    """The fewest characters that the session's first request may have in its messages and system prompt."""
    max_chars: Count | None = None
    """The most characters that it may have there."""
    tools: bool | Annotated[tuple[Text, ...], Field(min_length=1), BeforeValidator(as_list)] | None = None
    """Whether the first request has tools. With a list of names, it must have at least one of those tools."""
    metadata: dict[Text, Text | bool] = {}
    """Values that the first request's `metadata` must have."""

    @model_validator(mode="after")
    def _some_length(self) -> Self:
        if self.max_chars is not None and (self.min_chars or 0) > self.max_chars:
            raise ValueError("`min_chars` is above `max_chars`, so no request could match. Swap them")
        return self

    @property
    def has_rules(self) -> bool:
        return bool(self.metadata) or (self.min_chars, self.max_chars, self.tools) != (None, None, None)


def by_name(value: Any) -> Any:
    """Takes a list too, of names and of mappings from a name to its rules."""
    entries = as_list(value) if not isinstance(value, dict) else [value]
    if not isinstance(entries, list):
        return value
    pairs = [pair for entry in entries for pair in (entry.items() if isinstance(entry, dict) else [(entry, None)])]
    spellings: set[str] = set()
    for name, _ in pairs:
        if not isinstance(name, str | int):
            raise ValueError("expected names, such as [billing, technical]")
        if str(name).casefold() in spellings:
            raise ValueError(f"'{name}' is listed twice. Keep one")
        spellings.add(str(name).casefold())
    return {name: {} if rules is None else rules for name, rules in pairs}


class Budget(Section):
    """The most that a session, or one role in it, may use."""

    calls: Annotated[Count, Field(ge=1)] | None = None
    """The most calls."""
    output_tokens: Annotated[Count, Field(ge=1)] | None = None
    """The most output tokens, reasoning included."""
    cost_usd: Annotated[NonNegative, Field(gt=0)] | None = None
    """The most dollars."""
    seconds: Period | None = None
    """The most time, as the sum of the calls' latencies."""


class Budgets(Section):
    """An agent's limits on each of its sessions."""

    session: Budget = Budget()
    """The budget for all calls of a session together."""
    roles: dict[Name, Budget] = {}
    """The budget for each role's calls in a session."""

    @cached_property
    def limits(self) -> dict[str, float]:
        """By names such as `calls` and `solver.cost_usd`, the session's first."""
        scopes = {"": self.session} | {f"{role}.": budget for role, budget in sorted(self.roles.items())}
        return {scope + name: limit for scope, budget in scopes.items() for name, limit in budget if limit is not None}


RoleLists = Annotated[tuple[tuple[Name, ...], ...], BeforeValidator(role_lists)]


class Rules(Section):
    """Limits on which candidates may serve together."""

    same: RoleLists = ()
    """Lists of roles that all get one model. Variants of a model count as that model."""
    different: RoleLists = ()
    """Lists of roles of which no two get one model."""
    forbid: Annotated[tuple[dict[Name, ModelKey], ...], BeforeValidator(mappings)] = ()
    """Candidates that may not serve together, each as `{role: model, role: model}`."""


class Agent(Section):
    """An agent: its roles, their candidates, and how the best combo is found."""

    roles: Annotated[
        dict[Name, Annotated[tuple[ModelKey, ...], Field(min_length=1), BeforeValidator(as_list)]], Field(min_length=1)
    ]
    """Each role's candidates, as keys of `models`."""
    needs: dict[Name, Needs] = {}
    """What each role needs of its models. A candidate or fallback that is known to lack it is an error."""
    rules: Rules = Rules()
    """Which combos may serve."""
    segments: Annotated[dict[Name, Segment], Field(max_length=32), BeforeValidator(by_name)] = {}
    """Kinds of session that may each get a champion of their own: a list of names, or names with their rules."""
    budgets: Budgets = Budgets()
    """What a session may use. A call beyond that is refused, and the session scores 0."""
    champion: dict[str, ModelKey] | None = None
    """The first champion, and the successor of one that the config removes. Defaults to the first allowed combo."""
    version: Text = ""
    """Change it when the agent's prompts or tools change: earlier trials then no longer count."""
    aliases: dict[Text, Name] = {}
    """Fixed model names, with `*` as a wildcard, and the role that each stands for."""
    objective: ObjectiveEntry = ObjectiveEntry()
    """What makes one combo better than another."""
    judge: Judge | None = None
    """A model that scores sessions."""
    eval: Eval | None = None
    """An eval set, and how to run the agent on it. An eval runs the agent's tools for real."""
    evidence: Text | None = None
    """A result table of earlier trials on the eval set. Searches start from its rows, and do not pay for them."""
    explore: Proportion = 0.1
    """The largest share of new sessions that are not on the champion. Only `guard.ramp` goes beyond it."""
    explore_budget_usd: NonNegative | None = None
    """The most that sessions which are not on the champion may cost in a UTC day. If unset, there is no cap."""
    promotion: Literal["auto", "approve"] = "auto"
    """`auto`, or `approve` to wait for a person."""
    margin: Proportion = 0.1
    """A challenger that is at least 20% cheaper passes if it is shown to be worse by less than this."""
    guard: Guard = Guard()
    """Precautions before a promotion: the canary, limits on cost and latency, and the ramp."""
    guardrails: Annotated[dict[Name, Guardrail], Field(max_length=8)] = {}
    """Named scores, such as safety. A challenger must pass each, and a drop in one raises a regression."""
    shadow: Shadow | None = None
    """Turns on shadow runs. They send your users' stored text to the providers of all the agent's candidates."""
    interval: Period = 60
    """How often the control loop takes a step."""
    session_idle: Period = 1800
    """A session that is quiet for this long has ended, and may be judged."""
    score_delay: Duration = 0
    """How long after its end a session's score may still be on its way."""
    missing_score: Proportion | None = None
    """The score of a session that still has none after `score_delay`. If unset, the session stays unscored."""
    daily_budget_usd: NonNegative | None = None
    """Once the agent's live calls have cost this much in a UTC day, further ones are refused. If unset, none are."""
    client_keys_env: VariableName | None = None
    """The variable that holds client keys which open this agent alone, separated by commas."""
    pin_ttl: Period = 30 * 86400
    """A pin ends after this long without a call."""
    hold: dict[str, ModelKey] | None = None
    """A combo that serves in place of the stored champion. It also stops exploration and evals."""

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.roles, **dict(self.rules))

    def learn_families(self, families: Mapping[str, str]) -> None:
        """For the loader, which knows the models: until then, the rules take no candidate for a variant."""
        object.__setattr__(self, "rulebook", Rulebook(self.roles, **dict(self.rules), families=families))

    @property
    def first_champion(self) -> dict[str, str]:
        named = self.champion or (self.rulebook.first() if self.rulebook else None) or {}
        return {role: named.get(role, models[0]) for role, models in self.roles.items()}

    @property
    def combos(self) -> int:
        """How many the rules allow. Where they are too tangled to count, a number that is no lower."""
        return self.rulebook.count

    def segment_named(self, name: str | None) -> str | None:
        """In any letter case. None for one that is not listed."""
        if name is None or name in self.segments:
            return name
        return next((listed for listed in self.segments if listed.casefold() == name.casefold()), None)

    def offers(self, combo: dict[str, str]) -> bool:
        """Whether the combo gives every role, and no other, one of its candidates, and breaks no rule."""
        listed = combo.keys() == self.roles.keys() and all(model in self.roles[role] for role, model in combo.items())
        return listed and self.rulebook.allows(combo)

    def carried_over(self, combo: dict[str, str]) -> dict[str, str] | None:
        """A combo from an earlier config, with new roles filled in. None if it lost a model or breaks a rule."""
        adapted = {role: combo[role] for role in self.roles if role in combo}
        if len(adapted) < len(self.roles):
            adapted = self.rulebook.filled(adapted, self.first_champion) or adapted
        return adapted if self.offers(adapted) else None
