"""Read results as people record them: 1, 0.6, 14/20, 70%, yes, or nothing."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from embedx.datasets.names import hinted
from embedx.errors import EmbedxError, listing, quoted

MEANINGS = ("right", "wrong", "unanswered", "left out")
_WORDS = {
    "right": "yes y true t correct right pass passed ok oui vrai juste ja richtig wahr si sí sim ✓ ✔",
    "wrong": "no n false f incorrect wrong fail failed non faux nein falsch não ✗ ✘",
    "unanswered": "- – ? . na n/a nan null none abs absent blank skipped unanswered missing",
}
_MEANING_OF = {word: meaning for meaning, words in _WORDS.items() for word in words.split()} | {"": "unanswered"}
_NUMBER = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) *(?:(%)|/ *(\d+\.?\d*))?")
_SCALES = (1, 5, 10, 20, 100)


@dataclass(frozen=True)
class Outcome:
    meaning: str | None  # None until the user says
    score: float | None = None  # from 0 to 1, for an answer


def _number(value: str) -> tuple[float, float | None] | None:
    """The mark, and what it is out of if the value says so."""
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", value).replace(",", ".").replace("−", "-").lower())
    if match is None or (match[3] and not float(match[3])):
        return None
    return float(match[1]), 100 if match[2] else float(match[3]) if match[3] else None


def is_mark(value: str | None) -> bool:
    value = (value or "").strip()
    return value.lower() in _MEANING_OF or _number(value) is not None


def mark_columns(titles: list[str], rows: list[list[str]]) -> list[int]:
    """The columns of a gradebook that hold marks. The first names the student, as do any that are titled so."""

    def holds_marks(i: int) -> bool:
        cells = [row[i].strip() for row in rows if i < len(row) and row[i].strip()]
        numbers = [number[0] for number in map(_number, cells) if number]
        plausible = all(-1 <= number <= 1000 and (number >= 0 or number == -1) for number in numbers)
        return plausible and sum(map(is_mark, cells)) >= 0.6 * len(cells)

    about = set(hinted(titles, "person") + hinted(titles, "total") + hinted(titles, "class"))
    about = {title for title in about if not re.fullmatch(r"(?i)(sum|section) *\d+", title)}  # "Sum 2" is an exercise
    return [i for i, title in enumerate(titles) if i and title.strip() and title not in about and holds_marks(i)]


def full_mark(values: Iterable[str]) -> float:
    """What bare numbers are out of: the top one, or a usual scale just above it."""
    top = max((number[0] for number in map(_number, values) if number and number[1] is None), default=1)
    return next((scale for scale in _SCALES if 0.7 * scale < top <= scale), max(top, 1))


def _codes(values: list[str]) -> set[str]:
    """Beside marks from 0 to 1, a value such as 9 or -99 more likely stands for "absent" than for the full mark."""
    codes = {value for value in values if re.fullmatch(r"-?[789]+(\.0+)?", value)}
    marks = {number[0] for number in map(_number, set(values) - codes) if number and number[1] is None} - {-1}
    return codes if len(codes) <= 2 and marks and (min(marks), max(marks)) == (0, 1) else set()


def judged_scale(values: list[str], chosen: Iterable[str] = ()) -> float:
    """The full mark of a column, apart from codes and from values whose meaning was `chosen`."""
    return full_mark(set(values) - _codes(values) - set(chosen))


def column_scales(columns: dict[str, list[str]]) -> dict[str, float]:
    """What each of a gradebook's columns is out of; empty if one scale fits them all.

    A title such as `Quiz /10` says so. Otherwise, marks that never pass half the top scale have a smaller one.
    """
    common = full_mark(value for values in columns.values() for value in values)
    scales = {}
    for title, values in columns.items():
        stated, own = re.search(r"(?:\s/|\(/|out of)\s*([1-9]\d*)", title), full_mark(values)
        judged = next((scale for scale in _SCALES if own <= scale <= common / 2), common)
        scales[title] = float(stated[1]) if stated and float(stated[1]) >= 0.7 * own else judged
    return scales if set(scales.values()) != {common} else {}


def read_outcomes(
    values: list[str], chosen: Mapping[str, str], pass_mark: float, out_of: float | None
) -> dict[str, Outcome]:
    """What each distinct value means. `chosen` meanings come first; a score of `pass_mark` or more is right."""
    if odd := [meaning for meaning in chosen.values() if meaning not in MEANINGS]:
        raise EmbedxError(f"An outcome cannot mean {quoted(odd[0])}. Choose {listing(list(MEANINGS), 'or')}.")
    if not 0 < pass_mark <= 1 or (out_of is not None and not out_of > 0):
        raise EmbedxError("The pass mark must be a share above 0 and at most 1, and the full mark must be above 0.")
    scale = out_of or judged_scale(values, chosen)
    codes = _codes(values) if scale == 1 else set()
    # Without a 0, a -1 is the wrong answer of a +1/-1 code. Beside one, it is Riiid's mark for a lecture.
    has_zero = any(number and number[0] == 0 for number in map(_number, values))

    def read(value: str) -> Outcome:
        meaning, number = chosen.get(value), _number(value)
        if meaning is None and number is not None and value not in codes:
            if number[0] == -1 and has_zero:
                return Outcome("left out")
            score = min(max(number[0] / (number[1] or scale), 0), 1)
            return Outcome("right" if score >= pass_mark - 1e-9 else "wrong", score)
        meaning = meaning or _MEANING_OF.get(value.lower())
        return Outcome(meaning, {"right": 1.0, "wrong": 0.0}.get(meaning or ""))

    return {value: read(value) for value in values}
