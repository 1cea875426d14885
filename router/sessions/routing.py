"""The routing decisions, from one config and one set of plans. No I/O."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from ...config.embeddings import conversing
from ...config.errors import suggest
from ...config.settings import Candidate, Settings, combo_key
from ...store.pins import Lineup, Pin
from ...store.plans import Plan, Share, judged_shares
from ..errors import ApiError

_REMEMBERED = 10_000
_MOST_SHARED = 1000


@dataclass(frozen=True, slots=True)
class Assignment:
    """A combo that a new session may get, with the reason and the chance of it."""

    lineup: Lineup
    arm: str
    reason: str
    probability: float
    judged: float
    """The chance that the judge scores such a session."""


class Routing:
    """Assigns combos to sessions. A reload or a new plan replaces it whole, so no request sees half of a change."""

    def __init__(self, settings: Settings, plans: dict[str, Plan], earlier: "Routing | None" = None) -> None:
        """The champions of `earlier`, which has the same config, stay where a plan names a model from another."""
        self.settings = settings
        self.plans = plans
        self.names = {f"{name}/{role}": (name, role) for name, agent in settings.agents.items() for role in agent.roles}
        self.embedders = settings.models.keys() - {key for _, key in conversing(settings.agents, settings.entries)}
        """The keys that an embeddings call may name: those of the models that answer no conversation."""
        self._patterns: list[tuple[str, tuple[str, str]]] = []
        for name, agent in settings.agents.items():
            for alias, role in agent.aliases.items():
                if "*" in alias:
                    self._patterns.append((alias.replace("[", "[[]"), (name, role)))
                else:
                    self.names.setdefault(alias, (name, role))
        self._patterns.sort(key=lambda entry: -len(entry[0]))
        self._removed: dict[tuple[str, str, bool], bool] = {}
        self._spread: dict[tuple[str | None, ...], Lineup] = earlier._spread if earlier else {}
        self._choices: dict[tuple[str, str | None], list[Assignment]] = {}
        for name, agent in settings.agents.items():
            for segment in (None, *agent.segments):
                self._choices[name, segment] = self._split(name, segment, earlier)

    def resolve(self, model: str) -> tuple[str, str]:
        """The agent and role that a request's `model` names. Of several wildcard aliases, the longest wins."""
        if found := self.names.get(model):
            return found
        for pattern, target in self._patterns:
            if fnmatchcase(model[:256], pattern):
                return target
        message = f"'{model[:100]}' is not a role. Name one as \"<agent>/<role>\". {suggest(model, self.names)}"
        raise ApiError(404, "model_not_found", message, "model")

    def champion(self, agent: str, segment: str | None = None) -> Lineup:
        return (self._choices.get((agent, segment)) or self._choices[agent, None])[-1].lineup

    def shared(self, lineup: Lineup) -> Lineup:
        """One object for all the new pins that have this combo at these deployments, as each takes several KB."""
        if len(self._spread) >= _MOST_SHARED:
            self._spread.clear()
        key = (lineup.key, *(each.deployment for each in lineup.candidates.values()))
        return self._spread.setdefault(key, lineup)

    def version(self, agent: str) -> int:
        return self.plans[agent].version if agent in self.plans else 0

    def new_pin(
        self,
        agent: str,
        session: str,
        now: float,
        draw: float,
        judge_draw: float,
        tags: str = "",
        segment: str | None = None,
    ) -> Pin:
        """The pin to offer the store for a new session; both draws are uniform on [0, 1)."""
        *others, choice = self._choices[agent, segment]
        for other in others:
            if draw < other.probability:
                choice = other
                break
            draw -= other.probability
        judged = judge_draw < choice.judged
        version = self.version(agent)
        return Pin(
            agent, session, choice.lineup, choice.reason, choice.arm, version, choice.probability, now, now,
            judged=judged, segment=segment, tags=tags,
        )  # fmt: skip

    def successor(self, pin: Pin, role: str, now: float, is_behind: bool = False) -> Lineup | None:
        """Where the session must move before it calls `role`, or None while its pin holds.

        A process whose config `is_behind` cannot tell a removed model from a new one, and serves both.
        """
        agent, plan = self.settings.agents[pin.agent], self.plans.get(pin.agent)
        pinned = pin.lineup.candidates
        removed = (role in pinned and not _has_key(pinned[role])) if is_behind else self._has_removed_model(pin)
        if removed or (plan is not None and _is_evicted(pin, plan)) or now - pin.last_seen_at > agent.pin_ttl:
            return self.champion(pin.agent, pin.segment)
        if role in pinned and (is_behind or role in agent.roles):
            return None
        champion = self.champion(pin.agent, pin.segment)
        kept = {name: candidate for name, candidate in pinned.items() if is_behind or name in agent.roles}
        combo = agent.rulebook.filled({name: candidate.key for name, candidate in kept.items()}, champion.combo)
        if combo is None:
            return champion
        return Lineup({name: kept.get(name) or self.settings.models[key] for name, key in combo.items()})

    def _has_removed_model(self, pin: Pin) -> bool:
        """Every call asks this, so the answer is kept for each lineup."""
        key = (pin.agent, pin.lineup.id, pin.reason == "fallback")
        if (removed := self._removed.get(key)) is None:
            roles = self.settings.agents[pin.agent].roles
            removed = any(
                candidate.key not in (self.settings.models if pin.reason == "fallback" else roles[name])
                or not self._callable(candidate)
                for name, candidate in pin.lineup.candidates.items()
                if name in roles
            )
            if len(self._removed) < _REMEMBERED:
                self._removed[key] = removed
        return removed

    def _callable(self, pinned: Candidate) -> bool:
        """A pin keeps its old address and key, for as long as the provider is listed and the key is there."""
        if pinned.provider is None or pinned is self.settings.models.get(pinned.key):
            return True
        return pinned.provider in self.settings.providers and _has_key(pinned)

    def _split(self, name: str, segment: str | None, earlier: "Routing | None") -> list[Assignment]:
        """The combos that take new sessions, the champion last."""
        agent, plan = self.settings.agents[name], self.plans.get(name)
        # The plan may be from an older or newer config than this one, until the controller's next step.
        if segment is None:
            otherwise = earlier.champion(name).combo if earlier else agent.first_champion
        else:
            plan, otherwise = plan and plan.segments.get(segment, plan), self.champion(name).combo
        champion = agent.hold or (plan and agent.carried_over(plan.champion)) or otherwise
        shares = [
            share
            for share in (plan.shares if plan and not agent.hold else ())
            if agent.offers(share.combo) and combo_key(share.combo) != combo_key(champion)
        ]
        wanted = sum(share.share for share in shares)
        may_ramp = agent.explore and any(share.reason == "canary" for share in shares)
        most = agent.explore + (max(agent.guard.ramp, default=0.0) if may_ramp else 0.0)
        scale = min(1.0, most / wanted) if wanted else 0.0
        others = [Share(share.combo, share.share * scale, share.reason) for share in shares]
        judged = judged_shares(others, agent.judge.sample if agent.judge else 0.0)
        every = [*others, Share(champion, 1 - wanted * scale, "champion")]
        return [self._choice(name, share, judged[share.reason]) for share in every]

    def _choice(self, agent: str, share: Share, judged: float) -> Assignment:
        lineup, arm = self.shared(Lineup(self.settings.candidates(share.combo))), self.settings.arm(agent, share.combo)
        return Assignment(lineup, arm, share.reason, share.share, judged)


def _is_evicted(pin: Pin, plan: Plan) -> bool:
    key, own = pin.lineup.key, plan.segments.get(pin.segment) if pin.segment else None
    if own and pin.plan_version < own.evicted.get(key, 0):
        return True
    return pin.plan_version < plan.evicted.get(key, 0) and not (own and combo_key(own.champion) == key)


def _has_key(candidate: Candidate) -> bool:
    return not candidate.api_key_env or candidate.api_key is not None
