"""Words the problem with eval scores that cannot tell combos apart: what was seen, and what would mend it. No I/O."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ...bandit.stats.flaws import Flaw
from ...config.secrets import hide
from ...store.trials import read_output
from ..datasets.items import Item
from ..scoring.fit import fitting_scorer

_LONGEST_QUOTE = 160
_MOST_TRIED = 200


@dataclass(frozen=True)
class ScoredTrial:
    """What a diagnosis needs to know of one trial."""

    item: Item
    score: float
    output: Any = None
    """None if the agent failed, or if its output was not kept. It may be a `LongOutput`."""
    failure: str | None = None


@dataclass(frozen=True)
class Diagnosis:
    """Explains a flaw in the scores that one scorer gave."""

    scorer: str
    """A built-in scorer's name, "judge", or anything else for the user's own function."""
    setting: str
    """How the user names a scorer, with `{}` for its name."""
    may_quote: bool = True
    keys: Sequence[str] = ()
    """Secrets to hide."""

    def explain(self, flaw: Flaw, trials: Sequence[ScoredTrial]) -> str:
        if flaw == "failing":
            return self._failures(trials)
        answered = [trial for trial in trials if trial.failure is None] or trials
        usual, count = Counter(trial.score for trial in answered).most_common(1)[0]
        if flaw == "floor":
            seen = f"The combos score {fmean(trial.score for trial in trials):.1%} in {len(trials)} trials"
        else:
            who = "judge" if self.scorer == "judge" else "scorer"
            seen = f"The {who} gave {usual:g} to {count} of {len(answered)} answers"
            seen += " and was not seen to give a wrong answer less" if usual == 1 else ""
        shown = [trial for trial in answered if trial.output is not None]
        typical = [trial for trial in shown if trial.score == usual] or shown
        example = self._example(next((trial for trial in typical if trial.output != ""), typical[0])) if shown else ""
        parts = (f"{seen}, which cannot tell the combos apart.", example, self._advice(flaw, shown))
        return " ".join(filter(None, parts))

    def _failures(self, trials: Sequence[ScoredTrial]) -> str:
        failed = [trial for trial in trials if trial.failure is not None]
        reason = Counter(trial.failure for trial in failed).most_common(1)[0][0]
        item = next(trial.item for trial in failed if trial.failure == reason)
        how_many = "every trial" if len(failed) == len(trials) else f"{len(failed)} of {len(trials)} trials"
        expected = f", where `expected` is {self._quote(item.expected)}" if self._shows_expected(item) else ""
        return (
            f"{how_many} failed: {hide(reason or '', self.keys).rstrip('.')}. "
            f"Item '{item.id}' got no output{expected}. No combo is chosen until the agent works."
        )

    def _example(self, trial: ScoredTrial) -> str:
        if not self.may_quote:
            return f"Item '{trial.item.id}' is an example. Its text is not shown, as `traces.content` is `none`."
        item = trial.item
        expected = f"`expected` is {self._quote(item.expected)}" if self._shows_expected(item) else "has no `expected`"
        output = self._quote(read_output(trial.output))
        return f"On item '{item.id}' the output {output} scored {trial.score:g}, and {expected}."

    def _advice(self, flaw: Flaw, shown: Sequence[ScoredTrial]) -> str:
        pairs = [(trial.output, trial.item.expected) for trial in shown if trial.item.expected is not None]
        tried = ((read_output(output), expected) for output, expected in pairs[:: len(pairs) // _MOST_TRIED + 1])
        if fitting := fitting_scorer(tried, self.scorer):
            return f"{self.setting.format(fitting)} would fit these answers, and the paid outputs are scored again."
        if self.scorer == "judge":
            return "Give the judge a rubric that says what loses points, or another model."
        if flaw == "constant":
            return "Check that the scorer reads the output, and gives a wrong one less."
        return (
            "No built-in scorer fits these answers. If they are right, use a judge or a function of your own. If they "
            "are wrong, mend the agent and change its `version`, or add easier items."
        )

    def _shows_expected(self, item: Item) -> bool:
        return self.may_quote and item.expected is not None

    def _quote(self, value: Any) -> str:
        """Keeps both ends of a long text, because the answer is mostly at the end."""
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=repr, skipkeys=True)
        text, half = hide(text, self.keys), _LONGEST_QUOTE // 2
        return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:half]} … {text[-half:]}")
