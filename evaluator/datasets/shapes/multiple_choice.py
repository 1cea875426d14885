"""Questions with options. The agent gets one text with lettered options, and the answer becomes a letter."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from string import ascii_uppercase as LETTERS
from typing import Any

from ..fields import Layout
from ..records import FileRecord, RecordSet

_LISTS = ("choices", "options")
_BEFORE_THE_QUESTION = ("context", "passage")
_COLUMN_STYLES = ("{}", "option_{}", "choice_{}")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_Options = dict[str, str]
"""Each option's text, under the label that the file gives it."""
_Reading = Callable[[Any, _Options], int | None]


def headings_without_header(cells: list[str]) -> list[str] | None:
    """The headings for a row that holds a question, at least three options, and the right option's letter."""
    while cells and not cells[-1]:
        cells = cells[:-1]
    letters = list(LETTERS[: max(0, len(cells) - 2)])
    is_question = 3 <= len(letters) == len(cells) - 2 and cells[-1] in letters
    return ["question", *letters, "answer"] if is_question else None


def with_options(question: str, options: list[str], several: bool = False) -> str:
    listed = "\n".join(f"{letter}. {option}" for letter, option in zip(LETTERS, options, strict=False))
    wanted = "one right option" if several else "the right option"
    return f"{question.rstrip()}\n\n{listed}\n\nAnswer with the letter of {wanted}."


def answer_for(scorer: str | None, right: list[int], options: list[str]) -> Any:
    """The `choice` scorer gets the options too, so that it can also accept an option's text."""
    letters = [LETTERS[at] for at in right]
    answer = letters[0] if len(letters) == 1 else letters
    return {"answer": answer, "choices": options} if scorer == "choice" else answer


def read_options(found: RecordSet, layout: Layout) -> None:
    """An input that `columns` names is sent as it is, and then its answer is changed only for the `choice` scorer."""
    asked, answered = layout.candidates("input", found.headings), layout.candidates("expected", found.headings)
    keys, is_named = _option_keys(found), layout.named("input") is not None
    if not keys or len(answered) != 1 or set(keys) & set(answered) or found.has_made("input"):
        return
    if found.scorer not in ("choice", None) if is_named else len(asked) != 1:
        return
    options = [_options(found, record, keys) for record in found.records]
    answers = found.column(answered[0])
    if not all(2 <= len(each) <= len(LETTERS) for each in options):
        return
    reading = _reading(answers, options)
    if is_named and found.scorer is None:
        if reading is _by_position and set(keys) <= set(asked):
            found.notes.append(f"{found.name}: the answers are the options' positions, from 0. Set `scorer: choice`.")
        return
    if not is_named and asked == ["input"] and reading in (None, _by_text):
        return  # A field of that name is the whole task, unless its answers are letters or positions.
    if not is_named and (asked == ["input"] or len(keys) > 1) and _lists_them(found.column(asked[0]), options):
        return
    if len(keys) > 1 and reading is not _by_text and 2 * len(_misfits(_by_label, answers, options)) > len(answers):
        return  # Columns named A, B and C may hold anything.
    if reading is None:
        raise _unmatched(found, answered[0], answers, options)
    if reading is _by_position and not any(str(answer) == "0" for answer in answers):
        found.notes.append(
            f"{found.name}: '{found.headings[answered[0]]}' was read as an option's position, where 0 is the first. "
            "If the file counts from 1, write letters there."
        )
    found.scorer = found.scorer or "choice"
    beside = [key for key in _BEFORE_THE_QUESTION if key in found.headings]
    for record, own, answer in zip(found.records, options, answers, strict=True):
        texts, right = list(own.values()), [reading(each, own) or 0 for each in _listed(answer)]
        record.made["expected"] = answer_for(found.scorer, right, texts) if right else None
        if not is_named:
            record.made["input"] = _question(found, record, [*beside, asked[0]], texts, len(right) > 1)
    found.input_keys = [] if is_named else [*beside, *asked, *keys]
    found.used.update(answered, found.input_keys)


def _question(found: RecordSet, record: FileRecord, keys: list[str], options: list[str], several: bool) -> Any:
    *before, question = (found.value(record, key) for key in keys)
    if question is None:
        return None
    if isinstance(question, list):  # Chat messages.
        return [*question, {"role": "user", "content": with_options("", options, several).lstrip()}]
    if not all(isinstance(part, str | None) for part in (*before, question)):
        parts = {found.headings[key]: found.value(record, key) for key in keys}
        return parts | {"choices": dict(zip(LETTERS, options, strict=False))}
    return with_options("\n\n".join(part for part in (*before, question) if part), options, several)


def _lists_them(questions: list[Any], options: list[_Options]) -> bool:
    """Whether each question has its lettered options in its own text."""
    return all(
        isinstance(text, str) and re.search(r"\bB[.):]", text) and all(option in text for option in own.values())
        for text, own in zip(questions, options, strict=True)
    )


def _option_keys(found: RecordSet) -> list[str]:
    if listed := [key for key in _LISTS if key in found.headings]:
        return listed[:1]
    for style in _COLUMN_STYLES:
        keys = [style.format(letter) for letter in LETTERS.lower()]
        count = next((at for at, key in enumerate(keys) if key not in found.headings), len(keys))
        if count >= 3:
            return keys[:count]
    return []


def _options(found: RecordSet, record: FileRecord, keys: list[str]) -> _Options:
    """Empty if the value is not a list of options."""
    if len(keys) > 1:
        given: Any = [found.value(record, key) for key in keys]
        while given and given[-1] is None:
            given.pop()
    else:
        given = found.structured(record, keys[0])
    if isinstance(given, str) and re.fullmatch(rf"\[(?:(?:{_QUOTED})[,\s]*)+\]", given):  # As pandas writes a list.
        with suppress(SyntaxError, ValueError):
            given = [ast.literal_eval(each) for each in re.findall(_QUOTED, given)]
    match given:
        case {"label": [*labels], "text": [*texts]}:
            pairs = list(zip(labels, texts, strict=False))
        case [{"label": _, "text": _}, *_] if all(isinstance(each, dict) for each in given):
            pairs = [(each.get("label"), each.get("text")) for each in given]
        case dict() if all(len(str(label)) == 1 for label in given):
            pairs = list(given.items())
        case list():
            pairs = list(zip(LETTERS + "?", given, strict=False))
        case _:
            return {}
    if any(isinstance(text, dict | list) for _, text in pairs):
        return {}
    options = {str(label).upper(): "" if text is None else str(text).strip() for label, text in pairs}
    bare = {label: re.sub(rf"^\(?{re.escape(label)}[.):]\s*", "", text) for label, text in options.items()}
    return bare if all(bare[label] != text for label, text in options.items()) else options


def _listed(answer: Any) -> list[Any]:
    return answer if isinstance(answer, list) else [] if answer is None else [answer]


def _by_label(answer: Any, options: _Options) -> int | None:
    label = str(answer).strip().strip("().").upper()
    return list(options).index(label) if label in options else None


def _by_text(answer: Any, options: _Options) -> int | None:
    texts = list(options.values())
    return texts.index(text) if (text := str(answer).strip()) in texts else None


def _by_position(answer: Any, options: _Options, first: int = 0) -> int | None:
    at = int(text) - first if re.fullmatch(r"\d{1,9}", text := str(answer).removesuffix(".0")) else -1
    return at if 0 <= at < len(options) else None


def _by_position_from_one(answer: Any, options: _Options) -> int | None:
    return _by_position(answer, options, 1)


def _readings(answers: list[Any]) -> tuple[_Reading, ...]:
    """The likeliest first. A whole number in JSON is a position, even where the options are numbers too."""
    if any(isinstance(answer, int) for answer in answers):
        return _by_label, _by_position, _by_text, _by_position_from_one
    return _by_label, _by_text, _by_position, _by_position_from_one


def _misfits(reading: _Reading, answers: list[Any], options: list[_Options]) -> list[int]:
    pairs = enumerate(zip(answers, options, strict=True))
    return [at for at, (answer, own) in pairs if any(reading(each, own) is None for each in _listed(answer))]


def _reading(answers: list[Any], options: list[_Options]) -> _Reading | None:
    """The one way of naming an option that fits the whole column."""
    return next((reading for reading in _readings(answers) if not _misfits(reading, answers, options)), None)


def _unmatched(found: RecordSet, key: str, answers: list[Any], options: list[_Options]) -> Exception:
    at = min((_misfits(reading, answers, options) for reading in _readings(answers)), key=len)[0]
    return found.error(
        found.records[at],
        f"'{found.headings[key]}' is {repr(answers[at])[:60]}, which names none of the {len(options[at])} options in "
        "the way that the other items do. Give every answer as a letter, a position or an option's text.",
    )
