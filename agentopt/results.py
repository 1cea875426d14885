"""What `select_best` returns: a rolecast `Selection` under the names that AgentOpt's scripts read."""

import csv
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from ..config.errors import InputError
from ..config.prices import dollars
from ..config.settings import Combo, combo_key
from ..evaluator.selector.selection import Selection, measurements_of
from ..evaluator.selector.trials import Measurement
from .inputs import Candidates, model_name
from .litellm_config import litellm_config
from .plot import plot_frontiers

_COLUMNS = (
    "model_name",
    "accuracy",
    "latency_seconds",
    "input_tokens",
    "output_tokens",
    "price",
    "attribute",
    "is_best",
)


@dataclass(frozen=True)
class DatapointResult:
    """One scored trial. Its tokens are counted by model."""

    datapoint_index: int
    score: float
    latency_seconds: float
    input_tokens: dict[str, int]
    output_tokens: dict[str, int]


@dataclass(frozen=True, repr=False)
class ModelResult:
    """One combo, with plain means over the items that it was scored on, and its tokens in all."""

    model_name: str
    accuracy: float
    latency_seconds: float
    input_tokens: dict[str, int]
    output_tokens: dict[str, int]
    price: float | None
    """Dollars per run. None if no model call was seen."""
    is_best: bool
    datapoint_results: list[DatapointResult]
    attribute: str = "combination"
    combined_objective: None = None

    @property
    def num_samples(self) -> int:
        return len(self.datapoint_results)

    @property
    def total_input_tokens(self) -> int:
        return sum(self.input_tokens.values())

    @property
    def total_output_tokens(self) -> int:
        return sum(self.output_tokens.values())

    def __repr__(self) -> str:
        price = "an unknown cost" if self.price is None else dollars(self.price)
        means = f"{self.latency_seconds:.2f} s and {price} a run"
        return f"{self.model_name}: {self.accuracy:.1%} on {self.num_samples} items, {means}"


class SelectionResults:
    """Every scored combo, the best first. `selection` is rolecast's own result, with its intervals and `problem`."""

    def __init__(self, selection: Selection, candidates: Candidates, seconds: float) -> None:
        self.selection = selection
        self.selection_cost = selection.spent_usd
        self.selection_wall_time_seconds = seconds
        self._candidates = candidates
        by_combo: defaultdict[str, list[Measurement]] = defaultdict(list)
        for each in measurements_of(selection):
            if each.score is not None:
                by_combo[combo_key(each.combo)].append(each)
        ranks = {combo_key(estimate.combo): rank for rank, estimate in enumerate(selection.estimates)}
        ranked = sorted(by_combo, key=lambda key: ranks.get(key, len(ranks)))
        self.results = [_model_result(by_combo[key], candidates, selection.best) for key in ranked]

    def __iter__(self) -> Iterator[ModelResult]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self.results), *([] if self.selection.best else [self._why_no_best()])])

    def get_best(self, attribute: str | None = None) -> ModelResult | None:
        """None if the trials show no combo to be the best."""
        return next((each for each in self if each.is_best and attribute in (None, each.attribute)), None)

    def get_best_combo(self) -> dict[str, str] | None:
        """Role to model. None if the trials show no combo to be the best."""
        return dict(self.selection.best) if self.selection.best else None

    def get_by_attribute(self, attribute: str) -> list[ModelResult]:
        return [each for each in self if each.attribute == attribute]

    def print_summary(self) -> None:
        """Prints every combo's estimated score with its interval, and what went wrong in any trial."""
        self.selection.print_summary(top=len(self))

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Writes a row for each combo."""
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(_COLUMNS)
            for result in self:
                values = (getattr(result, column) for column in _COLUMNS)
                writer.writerow(json.dumps(value) if isinstance(value, dict) else value for value in values)

    def export_config(
        self, output_path: str | os.PathLike[str], api_key_env_vars: Mapping[str, str] | None = None
    ) -> None:
        """Writes the best combo's models as a LiteLLM config. `api_key_env_vars` names a provider's key variable."""
        if (best := self.selection.best) is None:
            raise InputError(f"There is nothing to export. {self._why_no_best()}")
        names = {role: model_name(self._candidates[role][label]) for role, label in best.items()}
        runs = [each.run for each in measurements_of(self.selection) if each.run and each.combo == best]
        text = litellm_config(names, [call for run in runs for call in run.calls], api_key_env_vars or {})
        Path(output_path).write_text(text, encoding="utf-8")

    def plot_pareto(self, path: str | os.PathLike[str] | None = None) -> None:
        """Plots score against cost and against latency. It saves the figure to `path`, or else shows it."""
        plot_frontiers(self.selection.estimates, self.selection.best, path)

    def _why_no_best(self) -> str:
        cause = self.selection.problem or ("None meets the constraints." if self.results else "Nothing was measured.")
        return f"No combo is shown to be the best. {cause}"


def _model_result(trials: Sequence[Measurement], roles: Iterable[str], best: Combo | None) -> ModelResult:
    points = sorted(map(_datapoint_result, trials), key=lambda point: point.datapoint_index)
    combo, costs = trials[0].combo, [each.cost_usd for each in trials]
    return ModelResult(
        model_name=" + ".join(f"{role}={combo[role]}" for role in roles),
        accuracy=fmean(point.score for point in points),
        latency_seconds=fmean(point.latency_seconds for point in points),
        input_tokens=_totals(pair for point in points for pair in point.input_tokens.items()),
        output_tokens=_totals(pair for point in points for pair in point.output_tokens.items()),
        price=None if set(costs) == {None} else fmean(cost or 0.0 for cost in costs),
        is_best=combo == best,
        datapoint_results=points,
    )


def _datapoint_result(trial: Measurement) -> DatapointResult:
    assert trial.run
    assert trial.score is not None
    return DatapointResult(
        int(trial.item.id),
        trial.score,
        trial.run.latency_s,
        _totals((call.model, call.usage.prompt_tokens) for call in trial.run.calls),
        _totals((call.model, call.usage.output_tokens) for call in trial.run.calls),
    )


def _totals(counts: Iterable[tuple[str, int]]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for model, tokens in counts:
        totals[model] += tokens
    return dict(totals)
