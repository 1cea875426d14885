"""A shadow run's report and its differing replies, as `rolecast shadow` and the admin API give them."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from ...config.prices import NANO
from ...config.settings import Combo, Settings
from ...evaluator.audit.report import Interval
from ...evaluator.shadow.elimination import (
    Basis,
    Mean,
    ModelEvidence,
    Standing,
    standings,
)
from ...evaluator.shadow.findings import NOISE, REFERENCE, ModelFindings, ReplayResult
from ...evaluator.shadow.judging import preference_in
from ...evaluator.shadow.replayer import stored_results
from ...evaluator.shadow.replies import Reply
from ...evaluator.shadow.requests import request_of
from ...router.metering.tracing import clip
from ...store.db.database import Database, clean
from ...store.recordings import find_recording, recorded_sessions
from ...store.shadow import ReplyKey, latest_run, load_reply
from ..jobs.shadow.runs import latest_findings
from ..jobs.shadow.wording import caveats, summary
from .timestamps import Timestamp, iso

_Z = 1.96
_SHOWN_CHARACTERS = 8000


class ShadowRow(Struct, frozen=True):
    """One model in one role, against the champion's model. The champion's own row is the noise floor."""

    role: str
    model: str
    verdict: Literal["champion", "contender", "undecided", "worse", "unfit"]
    """A model is `undecided` if nothing could tell it from the champion's."""
    basis: Basis
    sessions: int
    calls: int
    refused: int
    same_action: Interval | None
    """The share of equal tool calls, where either reply has one."""
    hand_offs: int
    skipped_hand_offs: int
    preference: Interval | None
    """The judge's wins less its losses, from -1 to 1."""
    cost_usd: float | None
    """For the role's calls in one session, at today's prices and with the prompt cache."""
    latency_s: float | None


class ShadowReport(Struct, frozen=True):
    """What an agent's latest shadow run found, for the models whose settings are still the same."""

    run: int
    started_at: Timestamp
    budget_usd: float
    spent_usd: float
    champion: Combo
    sessions: int
    imported_sessions: int
    calls: int
    not_replayed: dict[str, int]
    """Numbers of calls, by the reason."""
    summary: str
    notes: list[str]
    rows: list[ShadowRow]


class ShadowStatus(Struct, frozen=True):
    """Where an agent's shadow runs stand."""

    summary: str
    report: ShadowReport | None


class DifferingReply(Struct, frozen=True):
    """A model's reply beside the champion's. Long texts are clipped."""

    session: str
    role: str
    model: str
    champion_model: str
    last_message: str
    champion_reply: str
    reply: str
    """For a refused call, the provider's error."""
    refused: bool
    same_action: bool | None
    preference: float | None
    reasons: list[str]
    """The judge's, with this model's reply as Reply A, and then as Reply B."""


def shadow_status(database: Database, settings: Settings, name: str) -> ShadowStatus:
    agent, report, run = settings.agents[name], shadow_report(database, settings, name), latest_run(database, name)
    if run and run.finished_at is None:
        spent = f"${run.spent_nano / NANO:.4f} of ${run.budget_nano / NANO:g}"
        return ShadowStatus(f"Shadow run {run.number} has not finished. It has used {spent}.", report)
    if report:
        return ShadowStatus(report.summary, report)
    if agent.shadow is None:
        return ShadowStatus("There has been no shadow run. `shadow: {budget_usd: 10}` on the agent asks for one.", None)
    stored, needed = len(recorded_sessions(database, name, agent.version)), agent.shadow.min_sessions
    return ShadowStatus(f"The first shadow run starts at {needed:,} recorded sessions. So far: {stored:,}.", None)


def shadow_summary(database: Database, settings: Settings, name: str) -> str | None:
    """None for an agent that neither has `shadow` nor has had a run."""
    is_used = settings.agents[name].shadow or latest_run(database, name)
    return shadow_status(database, settings, name).summary if is_used else None


def shadow_report(database: Database, settings: Settings, name: str) -> ShadowReport | None:
    if (latest := latest_findings(database, name)) is None:
        return None
    run, findings = latest
    models = findings.current(settings, name)
    evidence = [each.evidence(settings) for each in models]
    found = zip(models, evidence, standings(evidence, findings.champion), strict=True)
    notes = [*caveats(findings, models)]
    if len(models) < len(findings.models):
        notes.append("Some results are left out, because a model's settings or the agent's `version` have changed.")
    return ShadowReport(
        run=run.number,
        started_at=iso(run.started_at),
        budget_usd=run.budget_nano / NANO,
        spent_usd=run.spent_nano / NANO,
        champion=findings.champion,
        sessions=findings.sessions,
        imported_sessions=findings.imported,
        calls=findings.calls,
        not_replayed=findings.not_replayed,
        summary=summary(run, findings, evidence),
        notes=notes,
        rows=[_row(*each, findings.champion) for each in found],
    )


def differing_replies(
    database: Database, name: str, limit: int, role: str | None = None, model: str | None = None
) -> list[DifferingReply]:
    """Those of the latest run whose recordings are still kept. The models take turns, each with its worst first."""
    if (latest := latest_findings(database, name)) is None:
        return []
    findings, results = latest[1], stored_results(database, name)
    references = {each.role: each for each in findings.models if each.model == findings.champion[each.role]}

    def of(own: ModelFindings) -> Iterator[DifferingReply]:
        champion = references[own.role]
        wanted = own.candidate, NOISE if own is champion else REFERENCE, champion.candidate, own.role
        keys = [
            key
            for key, each in results.items()
            if (key.candidate, key.repeat, each.against, each.role) == wanted
            and (each.differs or each.outcome == "refused")
        ]
        keys.sort(key=lambda key: (results[key].outcome != "refused", preference_in(results[key].scores) or 0))
        return filter(None, (_side_by_side(database, key, results[key], champion) for key in keys))

    chosen = [each for each in findings.models if role in (None, each.role) and model in (None, each.model)]
    turns = [of(each) for each in sorted(chosen, key=lambda each: each is references[each.role])]
    found: list[DifferingReply] = []
    while more := list(islice((reply for each in turns for reply in islice(each, 1)), limit - len(found))):
        found += more
    return found


def _side_by_side(
    database: Database, key: ReplyKey, result: ReplayResult, champion: ModelFindings
) -> DifferingReply | None:
    recording, own = find_recording(database, key.recording), load_reply(database, key)
    asked = ReplyKey(key.recording, champion.candidate, REFERENCE)
    theirs = recording if result.against_recording else load_reply(database, asked)
    if not (recording and own and theirs):
        return None
    request = request_of(recording)
    last = "".join(f"{speaker}: {text}" for speaker, text in request.endpoint.transcript(request)[-1:])
    return DifferingReply(
        session=recording.session,
        role=own.role,
        model=own.model,
        champion_model=champion.model,
        last_message=clip(clean(last), _SHOWN_CHARACTERS),
        champion_reply=clip(str(Reply.of(theirs.reply)), _SHOWN_CHARACTERS),
        reply=clip(str(Reply.of(own.reply)), _SHOWN_CHARACTERS),
        refused=result.outcome == "refused",
        same_action=result.same_action,
        preference=preference_in(result.scores),
        reasons=result.reasons,
    )


def _row(own: ModelFindings, evidence: ModelEvidence, found: Standing, champion: Combo) -> ShadowRow:
    return ShadowRow(
        role=own.role,
        model=own.model,
        verdict="champion" if own.model == champion[own.role] else found.shown_verdict,
        basis=found.basis,
        sessions=evidence.sessions,
        calls=len(own.comparisons),
        refused=sum(own.refusals.values()),
        same_action=_interval(evidence.summary.agreement, 0),
        hand_offs=own.hand_offs,
        skipped_hand_offs=own.skipped_hand_offs,
        preference=_interval(evidence.summary.preference, -1),
        cost_usd=evidence.cost_usd if own.typical_calls else None,
        latency_s=own.latency_s if own.typical_calls else None,
    )


def _interval(mean: Mean | None, lowest: float) -> Interval | None:
    if mean is None:
        return None
    # A normal interval is too narrow for equal values. By the rule of three, 3/n of sessions may still differ.
    reach = max(_Z * mean.se, 3 / mean.sessions)
    return Interval(mean=mean.value, low=max(lowest, mean.value - reach), high=min(1.0, mean.value + reach))
