"""What a candidate's settings do: variants of one model side by side, and how much an advisor is used."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...config.settings import Combo, combo_key
from ...config.words import counted
from ...store.trials import Billed
from .estimates import Estimates
from .ranking import FEW
from .report import Advice, CandidateSetup
from .results import Results, Tariff, advisors_part
from .summary import points

_MOST_COMPARED = 6


def variant_findings(results: Results, estimates: Estimates) -> list[str]:
    """Each variant against the plainest of its model, beside the partners with which both ran most."""
    places = {combo_key(row.combo): at for at, row in enumerate(results.rows)}
    found = []
    for role, plain, variant in _variants(results):
        pairs = [
            (at, places[key])
            for at, row in enumerate(results.rows)
            if row.combo[role] == variant and (key := combo_key(row.combo | {role: plain})) in places
        ]
        shared, one, other = max(
            ((min(estimates.counts[at] for at in pair), *pair) for pair in pairs), default=(0,) * 3
        )
        if shared >= FEW:
            gap, costs = estimates.gap(one, other), (estimates.costs[one].mean, estimates.costs[other].mean)
            sentence = f"As {role}, {variant} scores {points(gap)} than {plain}, the same model, {_price(*costs)}"
            found.append((abs(gap.mean), f"{sentence}{_beside(results.rows[one].combo, role)}."))
    return [sentence for _, sentence in sorted(found, key=lambda each: -each[0])[:_MOST_COMPARED]]


def _variants(results: Results) -> Iterator[tuple[str, str, str]]:
    known = results.setup.candidates
    for role, models in results.roles.items():
        families: dict[tuple[str, str], list[str]] = {}
        for model in filter(known.__contains__, models):
            families.setdefault((known[model].provider, known[model].name), []).append(model)
        for family in families.values():
            plain, *others = sorted(family, key=lambda model: _settings(known[model]))
            yield from ((role, plain, other) for other in others)


def _settings(candidate: CandidateSetup) -> int:
    return len(candidate.params) + bool(candidate.instructions) + bool(candidate.advisor)


def _price(cost: float, usual: float) -> str:
    if not usual or not cost:
        return "for the same cost" if cost == usual else "for a higher cost" if cost else "for nothing"
    if (change := round(100 * (cost / usual - 1))) >= 100:
        return f"for {cost / usual:,.1f}× the cost"
    return f"for {abs(change)}% {'more' if change > 0 else 'less'} a session" if change else "for the same cost"


def _beside(combo: Combo, role: str) -> str:
    partners = " and ".join(f"{model} as {other}" for other, model in combo.items() if other != role)
    return partners and f". Both ran with {partners}"


def advice_of(results: Results) -> tuple[Advice, ...]:
    tariff = results.tariff
    calls: dict[tuple[str, str], list[Billed]] = {}
    for row in results.rows if tariff.advisors else ():
        for call in (call for run in row.runs for call in run.calls if call.model in tariff.advisors):
            calls.setdefault((call.role, call.model), []).append(call)
    return tuple(_advice(role, model, made, tariff) for (role, model), made in sorted(calls.items()))


def _advice(role: str, model: str, calls: Sequence[Billed], tariff: Tariff) -> Advice:
    advised = [replace(call, usage=advisors_part(call.usage)) for call in calls]
    counts = [len(call.usage.consultations) for call in calls]
    part, whole = (sum((tariff.by_role(each) or {}).values()) for each in (advised, calls))
    consulting = sum(map(bool, counts))
    return Advice(
        role, model, tariff.advisors[model].key, len(calls), consulting, sum(counts), part / whole if whole else None
    )


def advice_findings(advice: Sequence[Advice]) -> Iterator[str]:
    for each in advice:
        who, calls = f"{each.model} as {each.role}", counted(each.calls, "call")
        if not each.consulting:
            yield f"{who} never consults {each.advisor}, in {calls}."
            continue
        share = "" if each.cost_share is None else f", and that is {each.cost_share:.0%} of its cost"
        yield f"{who} consults {each.advisor} in {each.consulting:,} of {calls}{share}."
