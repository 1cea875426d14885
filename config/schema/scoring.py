"""The keys that say how an agent's combos are scored and compared: `objective`, `judge`, `eval` and `guardrails`."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..values import (
    Count,
    Encoding,
    Expanded,
    ModelKey,
    NonNegative,
    Period,
    Proportion,
    Text,
    Url,
)
from .section import Section, as_list

DEFAULT_TOLERANCE = 0.01


class ObjectiveEntry(Section):
    """How score, cost and latency are weighed when combos are compared."""

    cost_weight: NonNegative | None = None
    """How much score one dollar of a session's cost is worth. With 5, one point (0.01) is worth $0.002."""
    latency_weight: NonNegative | None = None
    """How much score one second of a session's latency is worth."""
    tolerance: Proportion | None = None
    """Instead of weights, choose the cheapest combo within this of the best score. Defaults to 0.01 with no weights."""
    min_score: Proportion | None = None
    """The lowest mean score that a champion may have."""
    max_cost_usd: NonNegative | None = None
    """The highest mean cost of a session that a champion may have."""
    max_latency_s: NonNegative | None = None
    """The highest mean latency of a session that a champion may have. It is the sum of the calls' latencies."""
    source: Literal["feedback", "judge"] | None = None
    """Which live scores count, `feedback` or `judge`. By default, the judge's count only while feedback is rare."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.tolerance is not None and (self.cost_weight or self.latency_weight):
            raise ValueError("give weights or `tolerance`, not both")
        return self

    def terms(self) -> dict[str, Any]:
        """The objective as the search's keyword arguments, with the default filled in."""
        unstated = self.cost_weight is None and self.latency_weight is None and self.tolerance is None
        terms = self.model_dump(exclude={"source"}, exclude_none=True)
        return terms | {"tolerance": DEFAULT_TOLERANCE} if unstated else terms


class Judge(Section):
    """A model that scores sessions."""

    model: ModelKey
    """A key of `models`."""
    rubric: Text = "Did the agent do what the user asked, correctly and completely?"
    """What the judge scores a session on."""
    sample: Proportion = 0.1
    """The share of live sessions that are judged. Their prompts and replies are stored."""
    daily_budget_usd: NonNegative = 10
    """The most that judging live sessions may cost in a UTC day."""


class Recheck(Section):
    """The settings for running the champion again, to notice a model that its provider has changed."""

    every: Period = 86400
    """How often the champion is run again on a sample of the eval set."""
    items: Count = 30
    """How many items a recheck runs, for at most a tenth of `budget_usd`. 0 turns rechecks off."""


class Columns(Section):
    """Which columns of an eval set hold each field of an item. A dotted path, as `outputs.answer`, names a part."""

    input: Text | Annotated[tuple[Text, ...], Field(min_length=1)] | None = None
    """The column that the agent gets, or a list of columns to get as an object. By default it is found by its name."""
    expected: Text | Annotated[tuple[Text, ...], Field(min_length=1)] | None = None
    """The column of answers, or a list of columns for `json` to score. By default it is found by its name."""
    id: Text | None = None
    """The column of ids. By default it is found by its name. Without one, an id is a hash of the input."""
    segment: Text | None = None
    """The column that names each item's segment. Defaults to `segment`."""

    @model_validator(mode="after")
    def _answer_stays_hidden(self) -> Self:
        given, wanted = ({name.casefold() for name in as_list(names or ())} for names in (self.input, self.expected))
        if shared := sorted(given & wanted):
            raise ValueError(f"'{shared[0]}' is in `input` and in `expected`, so the agent would see its answer")
        return self

    def can_be_scored_by(self, scorer: str) -> bool:
        return not isinstance(self.expected, tuple) or scorer not in ("exact", "contains", "f1", "number", "math")


class Eval(Section):
    """An eval set, and how to run the agent on it."""

    dataset: Text
    """The eval set's file: JSON Lines, JSON, YAML, CSV, TSV, xlsx or Parquet."""
    columns: Columns | None = None
    """The file's names for an item's fields, where they are not common ones such as `question` and `answer`."""
    sheet: Text | None = None
    """The name of the workbook's sheet. Needed when several have data."""
    encoding: Encoding | None = None
    """The eval set's encoding, such as `windows-1250`. Needed only if it is neither Unicode nor Windows-1252."""
    budget_usd: NonNegative
    """The most that one search may spend, its judge and its final comparison included."""
    monthly_budget_usd: NonNegative | None = None
    """The most that all searches and rechecks may spend in a UTC month. Defaults to ten times `budget_usd`."""
    run: Text | Annotated[tuple[Text, ...], Field(min_length=1)] | None = None
    """The agent as a command: a shell line, or a list of arguments. It runs in this file's folder."""
    url: Url | None = None
    """Instead of `run`: the address of a deployed agent."""
    headers: dict[str, Expanded] = {}
    """Headers to send to `url`."""
    scorer: Text = "exact"
    """How an answer is scored: `exact`, `contains`, `f1`, `number`, `choice`, `math`, `json`, `assertions`,
    `reported`, `judge`, or your own `module:function`. Defaults to `json` where `columns.expected` is a list, to
    `choice` for questions with options, and to `assertions` for promptfoo's tests."""
    concurrency: Annotated[Count, Field(ge=1, le=512)] = 4
    """How many trials run at once."""
    timeout: Period = 300
    """How long one trial may take."""
    every: Period | None = None
    """Starts a search this long after the last one. If unset, only a change starts one."""
    max_age: Period | None = None
    """A search runs trials again if they are older than this. If unset, they count until something changes."""
    reuse_calls: bool = True
    """Whether a search pays only once for a request that several combos send for the same item."""
    recheck: Recheck = Recheck()
    """The periodic test for a model that its provider has changed."""

    @property
    def monthly_cap_usd(self) -> float:
        return 10 * self.budget_usd if self.monthly_budget_usd is None else self.monthly_budget_usd

    @model_validator(mode="before")
    @classmethod
    def _fields_are_scored_as_json(cls, data: Any) -> Any:
        match data:
            case {"columns": {"expected": [*_]}}:
                return {"scorer": "json", **data}
        return data

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if (self.run is None) == (self.url is None):
            raise ValueError("give either `run` (a command) or `url` (a deployed agent)")
        if self.headers and not self.url:
            raise ValueError("`headers` go with `url`. Remove them")
        if self.columns and not self.columns.can_be_scored_by(self.scorer):
            raise ValueError(f"`{self.scorer}` cannot score a list of `expected` columns. Set `scorer: json`")
        return self


class Guardrail(Section):
    """A named score that a challenger may not lower. Feedback with this `name` counts towards it."""

    rubric: Text | None = None
    """What the agent's judge scores each session on. A higher score is better."""
    scorer: Text | None = None
    """How an eval trial is scored on it: a built-in scorer, or your own `module:function`."""
    max_drop: Annotated[Proportion, Field(gt=0)] = 0.05
    """A challenger passes if it is shown to be worse than the champion by less than this."""
