"""What `ModelSelector.select_best` returns."""

import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from ...bandit import Estimate, Search
from ...config.errors import InputError
from ...config.load import load
from ...config.prices import dollars
from ...config.rules import Rulebook
from ..datasets.items import Item
from .export import gateway_config, write_dataset, write_table, write_yaml
from .inputs import PriceList
from .trials import Measurement

_SMOKE_TEST_TRIALS = 10
"""A smaller run may only have been unlucky, so it keeps its `best` beside the warning."""


class Selection:
    """The result of a search: the best combo, every measured one, and the exports. Only `ModelSelector` makes one."""

    best: dict[str, str] | None
    """Role to model. None if no combo meets the constraints, or if ten or more trials have a `problem`."""
    problem: str | None
    """Why the trials cannot tell the combos apart, and what would mend that."""
    estimates: list[Estimate]
    """Every measured combo, `best` first."""
    frontier: list[Estimate]
    """Those that no other beats on score, cost and latency at once."""
    spent_usd: float
    trials: int
    reused: int
    reused_calls: int
    """Calls that were answered with another trial's reply. `saved_usd` is what they would have cost."""
    saved_usd: float
    stop_reason: str

    def __init__(
        self,
        search: Search,
        rulebook: Rulebook,
        items: Iterable[Item],
        reused: Sequence[Measurement],
        fresh: Sequence[Measurement],
        prices: PriceList,
        objective: dict[str, Any],
        scorer: str,
        problem: str | None = None,
        *,
        reused_calls: int = 0,
        saved_usd: float = 0.0,
    ) -> None:
        self.best = None if problem and len(reused) + len(fresh) >= _SMOKE_TEST_TRIALS else search.best
        self.problem = problem
        self.estimates = search.estimates()
        self.frontier = search.frontier()
        self.spent_usd = sum(measurement.paid_usd for measurement in (*reused, *fresh))
        self.trials = len(fresh)
        self.reused = len(reused)
        self.reused_calls, self.saved_usd = reused_calls, saved_usd
        self.stop_reason = search.stop_reason or "budget"
        if problem and search.stop_reason is None:
            self.stop_reason = "uninformative"
        self._models = {role: list(candidates) for role, candidates in rulebook.roles.items()}
        self._rules = {"same": rulebook.same, "different": rulebook.different, "forbid": [*map(dict, rulebook.forbid)]}
        self._items = list(items)
        self._measured = [*reused, *fresh]
        self._prices = prices
        self._objective = objective
        self._scorer = scorer

    def __repr__(self) -> str:
        return f"Selection(best={self.best}, trials={self.trials}, spent_usd={self.spent_usd:.4g})"

    def print_summary(self, top: int = 10) -> None:
        """Prints the best combos with their intervals, and marks those on the frontier."""
        titles = ("score", "95% interval", "$/run", "latency", "trials")
        names = (Column(role, overflow="fold") for role in self._models)
        table = Table("", *names, *(Column(title, justify="right", no_wrap=True) for title in titles), box=None)
        on_frontier = [estimate.combo for estimate in self.frontier]
        for estimate in self.estimates[:top]:
            table.add_row(
                "best" if estimate.combo == self.best else "*" if estimate.combo in on_frontier else "",
                *(estimate.combo[role] for role in self._models),
                f"{estimate.score:.1%}",
                f"{estimate.score_low:.1%} to {estimate.score_high:.1%}",
                dollars(estimate.cost_usd or 0.0),
                f"{estimate.latency_s or 0.0:.2f} s",
                str(estimate.trials),
            )
        console = Console(markup=False, highlight=False, emoji=False)
        if not console.is_terminal:
            console.width = 200
        console.print(table)
        console.print("* No other combo beats it on score, cost and latency at once.")
        console.print("\n".join(self._remarks()))

    def _remarks(self) -> Iterable[str]:
        yield f"{self.trials} trials for {dollars(self.spent_usd)}, and {self.reused} from the cache."
        if self.reused_calls:
            yield f"Reused calls: {self.reused_calls}, which saved {dollars(self.saved_usd)}."
        if self.problem:
            yield f"No combo is shown to be the best. {self.problem}"
        elif len(self.estimates) > 1 and all(each.score in (1, None) for each in self._measured):
            yield "Every trial scored 1, so the eval set is too easy to show a loss, or `eval_fn` accepts anything."
        if self.best is None and not self.problem:
            yield "No combo meets the constraints." if self.estimates else "Nothing was measured."
        if self.stop_reason == "budget":
            yield "The budget ran out before the search was sure."
        if errors := [each.run.error for each in self._measured if each.run and each.run.error]:
            yield f"The agent raised in {len(errors)} trials, which score 0. The last: {errors[-1]}"
        if missed := [each.problem for each in self._measured if each.score is None]:
            yield f"{len(missed)} trials are unscored. The last: {getattr(missed[-1], 'reason', repr(missed[-1]))}"

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Writes every scored trial as a result table."""
        write_table(Path(path), list(self._models), self._measured, self._prices)

    def to_yaml(self, path: str | os.PathLike[str], agent: str = "agent", *, overwrite: bool = False) -> None:
        """Writes a rolecast.yaml with `best` as its champion, and beside it the trials and the eval set."""
        if self.best is None:
            message = "There is no best combo to export as the champion. `to_csv` still writes the trials."
            raise InputError(f"{message} {self.problem or ''}".rstrip())
        path = Path(path)
        evidence, dataset = path.with_suffix(".evidence.csv"), path.with_suffix(".cases.jsonl")
        for file in (path, evidence, dataset):
            if file.exists() and file.stat().st_size and not overwrite:
                raise InputError(f"{file} exists. Name another file, or pass overwrite=True.")
        config = gateway_config(self._models, self._measured, self._prices)
        config["agents"] = {
            agent: {
                "roles": self._models,
                "champion": self.best,
                "objective": self._objective,
                "evidence": evidence.name,
            }
        }
        if rules := {kind: entries for kind, entries in self._rules.items() if entries}:
            config["agents"][agent]["rules"] = rules
        write_dataset(dataset, self._items)
        self.to_csv(evidence)
        write_yaml(path, config, dataset.name, self._scorer)
        try:
            load(path)
        except InputError as error:
            warnings.warn(f"The exported config needs an edit before the gateway takes it:\n{error}", stacklevel=2)


def measurements_of(selection: Selection) -> Sequence[Measurement]:
    """Every trial, for rolecast's own exports. It is no method, because a `Selection`'s are public."""
    return selection._measured
