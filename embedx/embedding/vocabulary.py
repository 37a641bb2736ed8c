"""Items, with their counts, names and details, and the ways to find one."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from embedx import arrays
from embedx.corpus.cleaning import Cleaning, words_of
from embedx.errors import EmbedxError, UnknownItemError, listing, quoted

RARE = 5  # an item seen beside others fewer times than this has an uncertain vector
_SPACE = re.compile(r"[\s\x00]", re.ASCII)


@dataclass(frozen=True)
class Vocabulary:
    """Row `i` of every field is one item. The commonest comes first."""

    column: pa.Array  # the items' IDs, or the words
    counts: np.ndarray
    support: np.ndarray  # the count in sentences of two or more, which is all that training can learn from
    details: dict[str, pa.Array]
    label: str | None = None  # the detail that holds the items' names
    cleaning: Cleaning | None = None  # for the words of a text, as opposed to IDs: how they were made
    parts: pa.Array | None = None  # for tokens made of named parts, the list of each one's

    def __len__(self) -> int:
        return len(self.column)

    @classmethod
    def uncounted(cls, column: pa.Array, details: dict[str, pa.Array], label: str | None = None) -> "Vocabulary":
        """Documents and imported items, of which nobody knows how often they occur."""
        return cls(column, np.zeros(len(column), np.int64), np.full(len(column), RARE), details, label)

    @property
    def counted(self) -> bool:
        return bool(self.counts[0])

    @property
    def words(self) -> bool:
        return self.cleaning is not None

    @property
    def noun(self) -> str:
        return "word" if self.words else "item"

    @property
    def uncertain(self) -> np.ndarray:
        return self.support < RARE

    @cached_property
    def items(self) -> list[str]:
        return self.column.to_pylist()

    @cached_property
    def names(self) -> list[str]:
        """What to show for each item: its name, with the ID added if that alone could mean another item."""
        if self.label is None:
            return self.items
        given = self.details[self.label].to_pylist()
        uses = Counter(given)
        return [
            item if not name else name if uses[name] == 1 and self._rows.get(name, i) == i else f"{name} ({item})"
            for i, (item, name) in enumerate(zip(self.items, given, strict=True))
        ]

    def name(self, row: int) -> str:
        return self.names[row] if self.label else self.column[row].as_py()

    @cached_property
    def keys(self) -> list[str]:
        """The items spelled without spaces and still distinct, for fastText and the word2vec formats."""
        keys, taken = list(self.items), {*self.items, "</s>"}
        for i, item in enumerate(self.items):
            if item == "</s>" or _SPACE.search(item):
                key = spelled(item)
                while key in taken:
                    key += "_"
                taken.add(key)
                keys[i] = key
        return keys

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {item: i for i, item in enumerate(self.items)}

    @cached_property
    def _named_rows(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)} if self.label else {}

    @cached_property
    def _folded(self) -> list[pa.Array]:
        columns = [self.column, arrays.from_texts(self.names)] if self.label else [self.column]
        return [pc.utf8_lower(columns[0]), *map(_loose, columns[1:])]

    @cached_property
    def _spellings(self) -> list[list[str]]:
        return [column.to_pylist() for column in self._folded]

    def _needles(self, text: str) -> list[tuple[pa.Array, str]]:
        """Each column that is searched, with the text folded as that column is."""
        folded = [text.lower(), _loose(arrays.from_texts([text]))[0].as_py()]
        return list(zip(self._folded, folded, strict=False))

    def head(self, size: int) -> "Vocabulary":
        details = {name: values[:size] for name, values in self.details.items()}
        counts, support, parts = self.counts[:size], self.support[:size], self.parts and self.parts[:size]
        return replace(self, column=self.column[:size], counts=counts, support=support, details=details, parts=parts)

    def numbered_parts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The sorted names of all parts, and for each use of one, the row that has it and its place in the names."""
        assert self.parts is not None
        names, numbers = np.unique(np.array(self.parts.flatten().to_pylist(), object), return_inverse=True)
        lengths = arrays.to_numpy(self.parts.value_lengths())
        return names, np.repeat(np.arange(len(self), dtype=np.int32), lengths), numbers.astype(np.int32)

    def rows_of(self, items: Iterable[str]) -> list[int]:
        """Of those that are known, spelled exactly."""
        return [self._rows[item] for item in items if item in self._rows]

    def lookup(self, text: str) -> int | None:
        """The row with this ID or name. Case, and a name's colons and commas, matter only where they tell two apart."""
        row = self._rows.get(text, self._rows.get(typed(text), self._named_rows.get(typed(text))))
        text = typed(text)
        if row is not None or self.words:
            return self._rows.get(self.as_word(text)) if row is None else row
        alike = {
            i for column, own in self._needles(text) for i in _where(pc.equal(column, arrays.from_texts([own])[0]))
        }
        return alike.pop() if len(alike) == 1 else None

    def as_word(self, text: str) -> str:
        """Typed text as the corpus would hold it: `Running` may be `run`, and `New York` may be `new_york`."""
        assert self.cleaning
        if not re.search(r"[^\w\s'’]", text) and (words := words_of(text, self.cleaning)):
            return "_".join(words)
        return spelled(text if self.cleaning.keep_case else text.lower())

    def find(self, text: str) -> int:
        row = self.lookup(text)
        if row is not None:
            return row
        if self.label and (shared := _where(pc.equal(self.details[self.label], arrays.from_texts([typed(text)])[0]))):
            choices = listing([self.names[i] for i in shared], "or", most=5)
            raise EmbedxError(f"Several items are named {quoted(text)}. Choose {choices}.")
        raise UnknownItemError(text, [self.name(i) for i in self.search(text, 5)])

    def search(self, text: str, most: int, close: bool = True) -> list[int]:
        """The commonest rows whose name or ID starts with the text or contains it, then close spellings."""
        needles = self._needles(typed(text))
        tests = (pc.starts_with, pc.match_substring)
        found = [i for test in tests for column, own in needles for i in _where(test(column, own), most)]
        if close and len(set(found)) < most:
            from rapidfuzz import fuzz, process

            for spellings, (_, own) in zip(self._spellings, needles, strict=True):
                alike = process.extract(own, spellings, scorer=fuzz.ratio, limit=most, score_cutoff=65)
                found += [i for *_, i in alike]
        return list(dict.fromkeys(found))[:most]

    def save(self, folder: Path) -> None:
        numbers = {"count": arrays.from_numpy(self.counts), "support": arrays.from_numpy(self.support)}
        columns = {"item": self.column, **numbers} | {f"d{i}": values for i, values in enumerate(self.details.values())}
        columns |= {} if self.parts is None else {"parts": self.parts}
        pq.write_table(pa.Table.from_arrays(list(columns.values()), list(columns)), folder / "items.parquet")
        described = {
            "details": list(self.details),
            "label": self.label,
            "cleaning": self.cleaning and asdict(self.cleaning),
        }
        (folder / "items.json").write_text(json.dumps(described), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        described = json.loads((folder / "items.json").read_text("utf-8"))
        with pq.ParquetFile(folder / "items.parquet") as file:
            table = file.read()
        columns = {name: table[name].combine_chunks() for name in table.column_names}
        details = {name: columns[f"d{i}"] for i, name in enumerate(described.pop("details"))}
        described["cleaning"] = described["cleaning"] and Cleaning(**described["cleaning"])
        counts, support = arrays.to_numpy(columns["count"]), arrays.to_numpy(columns["support"])
        return cls(columns["item"], counts, support, details, parts=columns.get("parts"), **described)


def typed(text: str) -> str:
    """What a user typed, in the form that items are stored in."""
    return unicodedata.normalize("NFC", text.strip())


def spelled(item: str) -> str:
    return _SPACE.sub("_", item)


def _loose(names: pa.Array) -> pa.Array:
    """So that "add numbers" finds "Add: numbers"."""
    return pc.replace_substring_regex(pc.utf8_lower(names), r"[:,;]*\s+", " ")


def _where(mask: pa.Array, most: int | None = None) -> list[int]:
    return pc.indices_nonzero(mask)[:most].to_pylist()
