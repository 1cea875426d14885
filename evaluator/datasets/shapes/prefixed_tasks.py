"""Tasks in BIG-bench's JSON format: instructions beside the list of examples, and options in `target_scores`."""

import hashlib
import re

from ..fields import Layout
from ..records import FileRecord, RecordSet
from .multiple_choice import LETTERS, answer_for, with_options

_PREFIXES = ("task_prefix", "example_input_prefix", "example_output_prefix")
_SAYS_NOTHING = ("", "Q:", "A:")
_FOR_OTHER_PROMPTS = ("choice_prefix", "few_shot_example_separator", "output_regex", "stop_string")


def read_prefixed_task(found: RecordSet, layout: Layout) -> None:
    """An input that `columns` names is sent without the instructions, but still with its options."""
    source = layout.named("input")
    if layout.candidates("input", found.headings) != ["input"] or (source and source.several):
        return
    questions = found.column("input")
    has_options = _is_answered_by_options(found, layout)
    if not all(isinstance(question, str) for question in questions) or found.has_made("input"):
        return
    prefixes = [str(found.preamble.pop(key, None) or "") if source is None else "" for key in _PREFIXES]
    for key in _FOR_OTHER_PROMPTS:
        found.preamble.pop(key, None)
    task, before, after = (prefix if prefix.strip() not in _SAYS_NOTHING else "" for prefix in prefixes)
    if not (task or before or after or has_options):
        return
    if has_options:
        found.scorer = found.scorer or "choice"
        found.used |= {"target_scores", "target"}
    found.used.add("input")
    for record, question in zip(found.records, questions, strict=True):
        lead = task + (before or ("\n" if task and not task[-1].isspace() else ""))
        record.made["input"] = text = f"{lead}{question}{after}".strip()
        if has_options:
            _add_options(found, record, text)


def _is_answered_by_options(found: RecordSet, layout: Layout) -> bool:
    """A task may have a free answer as well as options. It then says which it prefers."""
    if "target_scores" not in found.headings:
        return False
    if layout.named("expected"):
        return layout.candidates("expected", found.headings) == ["target_scores"] and ":" not in (found.scorer or "")
    is_free = all(answer is not None for answer in found.column("target"))
    return not is_free or found.preamble.get("preferred_score") == "multiple_choice_grade"


def _add_options(found: RecordSet, record: FileRecord, question: str) -> None:
    scores = found.structured(record, "target_scores")
    if not (isinstance(scores, dict) and scores and all(isinstance(each, int | float) for each in scores.values())):
        raise found.error(record, '`target_scores` must give each option a number, as in {"yes": 1, "no": 0}.')
    top = max(scores.values())
    best = [option for option, score in scores.items() if score == top]
    if all(re.fullmatch(r"\(?[A-Za-z]\)?", option) and f"{option.strip('()')})" in question for option in scores):
        record.made["expected"] = best[0] if len(best) == 1 else best  # The question has lettered them itself.
        return
    if len(scores) > len(LETTERS):
        if found.scorer == "choice":
            message = f"{len(scores)} options are too many to letter. Set `scorer: exact`, to ask for an option's text."
            raise found.error(record, message)
        listed = "\n".join(sorted(scores))
        record.made |= {"input": f"{question}\n\nAnswer with one of these:\n{listed}", "expected": best}
        return
    # Authors tend to write the right option first, so the order is shuffled, in the same way at every reading.
    options = sorted(scores, key=lambda option: hashlib.sha256(ascii((question, option)).encode()).digest())
    right = sorted(map(options.index, best))
    record.made["input"] = with_options(question, options, len(right) > 1)
    record.made["expected"] = answer_for(found.scorer, right, options)
