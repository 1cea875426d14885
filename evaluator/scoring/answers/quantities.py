"""Reads the number that a text gives as its answer, whole: with its sign, its fraction bar and its unit."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from fractions import Fraction

from ...datasets.numerals import readings
from .final_answer import marked_answers
from .markup import in_bold, without_markup

_UNITS = {
    spelling: spellings.split()[0]
    for spellings in (
        "% percent pct", "$ usd dollar", "€ eur euro", "£ gbp", "¥ jpy yen", "₹ inr rupee", "¢ cent",
        "mm millimeter millimetre", "cm centimeter centimetre", "m meter metre", "km kilometer kilometre",
        "inch inches", "ft foot feet", "yd yard", "mi mile", "mg milligram", "g gram", "kg kilogram", "lb pound",
        "oz ounce", "ml milliliter millilitre", "l liter litre", "gal gallon", "ms millisecond", "s sec second",
        "min minute", "h hr hour", "day", "week", "month", "yr year", "°c", "°f", "kb", "mb", "gb", "tb",
    )
    for spelling in spellings.split()
}  # fmt: skip
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_DIGITS = r"(?:\d{1,3}(?:[ \u00a0\u2009\u202f]\d{3})+(?![\d/])(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
_NUMERAL = rf"{_DIGITS}(?:[eE][-+]?\d+)?"
_OPERAND = rf"(?:[√π]\(?){{0,8}}(?:{_NUMERAL}|π)(?:[π!]?√\(?\d+|π|!(?= ?[=×*/]))?"
_JOIN = r"\)? ?(?:[+×*/÷^±]|(?<= )[-x](?= )) ?\(?[-+]?[$€£]?"
_WRITTEN = re.compile(
    r"(?P<unit_power>(?<=[A-Za-z])\^\(?-?\d+)|"
    r"(?P<bound>(?:[<>≤≥±≠]=?|\\[lgn]eq?|\bnot) ?)?"
    r"(?P<sign>(?<![A-Za-z0-9)%])[-–]|(?:^|(?<==)|(?<== ))- |\b[Nn]egative |(?:^|(?<=is ))[Mm]inus )?"
    r"(?P<currency>[$€£¥₹] ?|\b(?:USD|EUR|GBP|Rs\.?) ?)?(?P<late_sign>(?<=[$€£¥₹])-)?"
    r"(?:(?<![A-Za-z_\d])|(?(currency)|(?!)))"
    r"(?:(?P<date>\d{4}-\d\d-\d\d|\d+/\d+/\d+)"
    r"|(?P<time>\d+(?::\d+)+|\d\d?(?= ?[AaPp]\.?[Mm]\b))(?: ?(?P<half>[AaPp])\.?[Mm]\b)?"
    rf"|(?P<number>(?:\d+ (?=\d+/\d))?{_OPERAND}(?:{_JOIN}{_OPERAND}){{0,50}}))"
    rf"(?: ?(?P<scale>(?:{'|'.join(_SCALES)})\b)(?<! k))?"
    r"(?=(?: ?(?P<unit>[%$€£¥₹¢]|° ?[CF]\b|[A-Za-z]+))?)"
)
_SIMPLE = re.compile(
    rf"(?:(?P<whole>\d+) (?=\d+/))?(?P<top>{_NUMERAL})"
    rf"(?: ?/ ?(?P<minus>-)?(?P<bottom>{_NUMERAL})|(?: ?[×x*] ?(?P<ten>10))?\^\(?(?P<power>[-+]?\d{{1,2}}))?"
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_ASIDE = re.compile(r"(?<=\s)\((?=[^()]*[A-Za-z=×*+%])[^()]{1,200}\)|\[\d{1,2}\](?=\W*$)")
_ALTERNATIVE = re.compile(r"(?: ?[^\s\d]{1,12})?,? or (?:maybe |perhaps |possibly )?")
_LEAD_IN = re.compile(r"(?i)\W*(?:(?:about|approximately|roughly|exactly)\s)?")
_LONGEST_LINE = 4000


@dataclass(frozen=True)
class Quantity:
    """A number as a text gives it."""

    value: Fraction | str | None
    """A time, a ratio or a date is kept as text. None is for what has no one value here, such as `2√3` or `3 or 5`."""
    unit: str = ""
    """Empty unless it is a well-known one."""

    def equals(self, other: "Quantity") -> bool:
        """A unit counts only where both have one. `50%` equals both 50 and 0.5."""
        if self.value is None or other.value is None or (self.unit and other.unit and self.unit != other.unit):
            return False
        if isinstance(self.value, str) or isinstance(other.value, str):
            return self.value == other.value
        scale = {("", "%"): 100, ("%", ""): Fraction(1, 100)}.get((self.unit, other.unit), 1)
        return close(self.value, other.value) or close(self.value * scale, other.value)


def close(one: float | Fraction, other: float | Fraction) -> bool:
    """Whole numbers must be equal, and others must agree to nine digits."""
    if one % 1 == 0 and other % 1 == 0:
        return one == other
    return one == other or (max(abs(one), abs(other)) < 1e300 and math.isclose(one, other, rel_tol=1e-9))


def final_quantity(text: str) -> Quantity | None:
    """The number in the text's marked answer, or else its last number."""
    bold = [found[0] for span in in_bold(text)[-5:] if (found := _find(span)) and found[0].start() == 0]
    for answer in marked_answers(text):
        sentence = re.split(r"(?<=[.!?])\s+(?=[A-Z])", answer.line)[0]
        if quantity := _answer_in(sentence, bold, is_marked=True) or _answer_in(answer.passage, bold, is_marked=False):
            return quantity
        if len(sentence.split()) <= 3:  # Such as "Answer: none". The numbers of the working are not the answer.
            return None
    lines = reversed(without_markup(text).splitlines())
    return next(filter(None, (_answer_in(line, bold, is_marked=False) for line in lines)), None)


def _answer_in(line: str, bold: list[re.Match[str]], *, is_marked: bool) -> Quantity | None:
    """A marked answer leads with its number, unless it is a sum or a sentence. What is in brackets only explains."""
    line = line[-_LONGEST_LINE:]
    if not (found := _find(_ASIDE.sub("", line)) or _find(line)):
        return None
    line, at = found[0].string, len(found) - 1
    stressed = [place for place, each in enumerate(found) if any(each[0] == span[0] for span in bold)]
    if is_marked and _LEAD_IN.fullmatch(line[: found[0].start()]):
        clause = re.split(r"[,;] | because | since ", line)[0]
        result_at = max(clause.rfind("="), 0)
        at = next((place for place, each in enumerate(found) if each.start() >= result_at), at)
    elif stressed:
        at = stressed[-1]
    chosen = _read(found[at])
    for one, other in zip(found[max(at - 1, 0) : at + 1], found[max(at - 1, 0) + 1 : at + 2], strict=False):
        between = line[one.end() : other.start()]
        is_listed = is_marked and bool(re.fullmatch(r", | ?[-–] ?| to | and ", between))
        ours, theirs = _read(one), _read(other)
        is_converted = bool(ours.unit and theirs.unit) and ours.unit != theirs.unit
        if (is_listed or _ALTERNATIVE.fullmatch(between)) and not (is_converted or ours.equals(theirs)):
            return Quantity(None)
    is_formula = re.search(r"\\[A-Za-z]+[\s{(_]*$|[A-Za-z)] ?[+/^] ?\(?$|√\($", line[: found[at].start()])
    is_formula = is_formula or re.match(r"\\[A-Za-z]|[a-z]? ?[+^] ?[a-z\d(]|[xyz]\b", line[found[at].end() :])
    return replace(chosen, value=None) if is_formula else chosen


def _find(line: str) -> list[re.Match[str]]:
    line = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), line)
    line = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", line)
    line = re.sub(r"[¼-¾⅐-⅞]", lambda part: unicodedata.normalize("NFKC", part[0]).replace("⁄", "/"), line)
    found = (each for each in _WRITTEN.finditer(line) if not each["unit_power"])
    return [each for each in found if not (each["bound"] or "").startswith("not")]


def _read(written: re.Match[str]) -> Quantity:
    if written["date"]:
        return Quantity(written["date"])
    if written["time"]:
        parts = [part.lstrip("0") for part in f"{written['time']}{'' if ':' in written['time'] else ':00'}".split(":")]
        return Quantity(":".join(parts), (written["half"] or "").lower())
    value = None if written["bound"] else _value(written["number"])
    if value is not None:
        value *= _SCALES.get(written["scale"], 1) * (-1 if written["sign"] or written["late_sign"] else 1)
    unit = (written["currency"] or written["unit"] or "").replace(" ", "").lower()
    return Quantity(value, _UNITS.get(unit) or _UNITS.get(unit.removesuffix("s"), ""))


def _value(text: str) -> Fraction | None:
    if len(text) > 200 or not (parts := _SIMPLE.fullmatch(text)):
        return None
    top, bottom = _numeral(parts["top"]), _numeral(parts["bottom"] or "1")
    if top is None or not bottom:
        return None
    if parts["power"]:
        power = int(parts["power"])
        return top * Fraction(10) ** power if parts["ten"] else top**power if top else None
    return int(parts["whole"] or 0) + top / bottom * (-1 if parts["minus"] else 1)


def _numeral(text: str) -> Fraction | None:
    if re.fullmatch(r"\d+|[1-9]\d{0,2}(?:,\d{3})+", text):  # A float would lose the last digits of a long one.
        return Fraction(int(text.replace(",", "")))
    values = readings(text)
    value = values.get(".", values.get(","))
    return None if value is None else Fraction(repr(value))
