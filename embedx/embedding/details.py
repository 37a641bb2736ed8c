"""What is known about items besides their vectors, as categories, ordered levels, numbers or tags."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embedx import arrays
from embedx.datasets.names import HINTS, hinted, name_words
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError, listing, quoted
from embedx.files import unique_name

MOST_LISTED = 2000  # values that a person could still choose from
_MOST_LEVELS = 12
_SCALES = [
    "very_easy easy medium moderate hard difficult very_hard",
    "very_low low medium middle high very_high",
    "beginner basic elementary intermediate advanced expert",
    "kindergarten first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "pre-k k 1 2 3 4 5 6 7 8 9 10 11 12",
    "pre-k k 1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th 11th 12th",
    "i ii iii iv v vi vii viii ix x xi xii",
    "cp ce1 ce2 cm1 cm2 6e 5e 4e 3e 2nde 1re terminale",
]
_RANK = re.compile(rf"\d+ ?(st|nd|rd|th)( \w+)?|({HINTS['level'].replace(' ', '|')}) ?\d+", re.I)

# Some values, the lowest and highest number, or text that the value contains.
Wanted = list[str] | dict[str, float] | str


@dataclass(frozen=True, eq=False)
class Detail:
    """Item `rows[i]` has the value `values[codes[i]]`. Only tags give an item more than one."""

    name: str
    kind: Literal["category", "level", "number", "tags"]
    values: list[str]  # in their natural order
    rows: np.ndarray
    codes: np.ndarray
    size: int  # of the vocabulary
    numbers: np.ndarray | None = None  # beside `values`, if all of them are numbers

    @cached_property
    def per_item(self) -> np.ndarray:
        """Each item's code, or -1 if it has no value."""
        codes = np.full(self.size, -1, np.int32)
        codes[self.rows] = self.codes
        return codes

    @cached_property
    def matrix(self) -> Any:
        """Sparse, of items by values."""
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(self.rows), bool), (self.rows, self.codes)), (self.size, len(self.values)))

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.values))

    @property
    def ordered(self) -> bool:
        return self.kind in ("level", "number")

    @property
    def shared(self) -> bool:
        """Whether items have values in common, as they have a chapter, and not each its own, like a name."""
        return 1 < len(self.values) <= len(self.rows) / 2

    @property
    def amounts(self) -> np.ndarray:
        """Each item's number, or else its level's place; NaN if it has none."""
        return np.append(np.arange(len(self.values)) if self.numbers is None else self.numbers, np.nan)[self.per_item]

    def commonest(self, most: int) -> list[str]:
        return [self.values[code] for code in np.argsort(-self.counts, kind="stable")[:most]]

    @property
    def noun(self) -> str:
        """What one value is: a "skill" for skill_id, a "tag" for tags."""
        return re.sub(r"[ _](id|no)$|(?<=tag)s$", "", self.name, flags=re.I)

    def described(self, code: int) -> str:
        """A value that says what it is: "Geometry", but "grade 7"."""
        value = self.values[code]
        return value if sum(map(str.isalpha, value)) > 2 else f"{self.noun} {value}"

    def matching(self, wanted: Wanted) -> np.ndarray:
        """A mask of the items."""
        if isinstance(wanted, dict):
            return (self.amounts >= wanted["low"]) & (self.amounts <= wanted["high"])
        if isinstance(wanted, str):
            hits = [wanted.casefold() in value.casefold() for value in self.values]
        else:
            hits = list(map(set(wanted).__contains__, self.values))
        mask = np.zeros(self.size, bool)
        mask[self.rows[np.array(hits, bool)[self.codes]]] = True
        return mask


def details_of(vocabulary: Vocabulary) -> dict[str, Detail]:
    """The most telling first."""
    found = {name: read_detail(name, cells) for name, cells in vocabulary.details.items()}
    if vocabulary.parts is not None and all(detail.kind != "tags" for detail in found.values()):
        name, lists = unique_name("tag", found), vocabulary.parts.to_pylist()
        found[name] = _tags(name, [[part[4:] for part in parts if part.startswith("tag ")] for parts in lists])
    names = [name for name, detail in found.items() if detail.values]
    by_size = sorted(names, key=lambda name: len(found[name].values) > 40)
    ranked = dict.fromkeys(hinted(names, "part") + hinted(names, "level") + by_size)
    return {name: found[name] for name in sorted(ranked, key=lambda n: (n == vocabulary.label, not found[n].shared))}


def detail_named(details: Mapping[str, Detail], name: str) -> Detail:
    if name not in details:
        known = f"Choose {listing(list(details), 'or')}." if details else "Join a file of item details to get some."
        raise EmbedxError(f"This model's items have no detail {quoted(name)}. {known}")
    return details[name]


def matching_all(details: Mapping[str, Detail], filters: Mapping[str, Wanted], size: int) -> np.ndarray:
    mask = np.ones(size, bool)
    for name, wanted in filters.items():
        detail = detail_named(details, name)
        if isinstance(wanted, list) and (unknown := [value for value in wanted if value not in detail.values]):
            raise EmbedxError(
                f"No item has {quoted(name)} {quoted(str(unknown[0]))}. Choose from {listing(detail.values)}."
            )
        mask &= detail.matching(wanted)
    return mask


def read_detail(name: str, cells: pa.Array) -> Detail:
    if hinted([name], "tags"):
        from embedx.corpus.tagging import split_cells

        if max(map(len, lists := split_cells(name, cells, None))) > 1:
            return _tags(name, lists)
    encoded = cells.drop_null().dictionary_encode()
    values, numbers = encoded.dictionary.to_pylist(), _numbers(encoded.dictionary)
    scale = _scale_of(values)
    order = np.argsort(scale) if scale else _natural_order(values) if numbers is None else np.argsort(numbers)
    rows = arrays.to_numpy(pc.indices_nonzero(cells.is_valid())).astype(np.int32)
    codes = np.argsort(order).astype(np.int32)[arrays.to_numpy(encoded.indices)]
    kind = _kind(name, values, numbers is not None, bool(scale))
    return Detail(
        name, kind, [values[i] for i in order], rows, codes, len(cells), None if numbers is None else numbers[order]
    )


def _kind(name: str, values: list[str], numeric: bool, scaled: bool) -> Literal["category", "level", "number"]:
    labels = name_words(name) & {"id", "code", "key", "no", "type"} or hinted([name], "part") or hinted([name], "tags")
    if numeric and (hinted([name], "level") or not labels or any("." in value for value in values)):
        return "number" if len(values) > _MOST_LEVELS + 1 else "level"
    ranks = not numeric and (scaled or all(map(_RANK.fullmatch, values)))
    return "level" if ranks or hinted([name], "level") else "category"


def _numbers(values: pa.Array) -> np.ndarray | None:
    """A comma sets off thousands if it always could, and otherwise decimals."""

    def all_match(pattern: str) -> bool:
        return bool(pc.all(pc.match_substring_regex(values, f"^{pattern}$")).as_py())

    if not all_match(r"[-+]?(\d[\d,]*(\.\d*)?|\.\d+)([eE][-+]?\d\d?)? ?%?"):
        return None
    thousands = all_match(r"[-+]?(\d+|[1-9]\d?\d?(,\d\d\d)+)(\.\d*)?")
    if not thousands and not all_match(r"[^,.]*[,.]?[^,.]*"):
        return None
    plain = pc.utf8_trim(pc.replace_substring(values, ",", "" if thousands else "."), " %+")
    return arrays.to_numpy(plain.cast(pa.float64()))


def _scale_of(values: list[str]) -> list[int]:
    """Each value's place on a well-known scale such as easy, medium, hard; empty if none holds them all."""
    words = [value.casefold().replace(" ", "_") for value in values[:20]]
    scale = next((steps for steps in map(str.split, _SCALES) if len(values) < 20 and set(words) <= set(steps)), None)
    return [scale.index(word) for word in words] if scale else []


def _natural_order(values: list[str]) -> list[int]:
    from natsort import index_natsorted

    return index_natsorted(values) if len(values) <= MOST_LISTED else sorted(range(len(values)), key=values.__getitem__)


def _tags(name: str, lists: Iterable[Iterable[str]]) -> Detail:
    lists = list(lists)
    values = list({tag for tags in lists for tag in tags})
    values = [values[i] for i in _natural_order(values)]
    code_of = {tag: code for code, tag in enumerate(values)}
    uses = np.array([(row, code_of[tag]) for row, tags in enumerate(lists) for tag in tags], np.int32).reshape(-1, 2)
    return Detail(name, "tags", values, uses[:, 0], uses[:, 1], len(lists))
