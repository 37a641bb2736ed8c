"""The one shape that every recipe ends in and every engine starts from."""

import json
import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from embedx.embedding.vocabulary import Vocabulary

TOKENS_FILE = "tokens.i32"
OFFSETS_FILE = "offsets.i64"
SCORES_FILE = "scores.f32"


@dataclass(frozen=True)
class Corpus:
    """Sentence `i` is `tokens[offsets[i]:offsets[i + 1]]`, and never empty.

    A token is a row of the vocabulary, which has the commonest item first: a minimum count keeps a prefix of it.
    """

    tokens: np.ndarray  # int32
    offsets: np.ndarray  # int64
    vocabulary: Vocabulary
    unordered: bool
    left_out: dict[str, int]  # reason -> rows
    notes: list[str]
    method: str = "sentences"  # how it is learned from; or "results", "lsa" or "average"
    uniform: bool = False  # every group holds the same items in the same order
    scores: np.ndarray | None = None  # for results: beside each token, from 0 to 1, or NaN if unanswered
    documents: Vocabulary | None = None  # for "lsa" and "average": the row behind each sentence

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def sentence(self, index: int) -> np.ndarray:
        return self.tokens[self.offsets[index] : self.offsets[index + 1]]

    def pieces(self, kept: int, longest: int, random: np.random.Generator) -> Iterator[np.ndarray]:
        """One pass over the tokens below `kept`, with sets shuffled and long sentences cut to `longest`."""
        for index in range(len(self)):
            sentence = self.sentence(index)
            sentence = sentence[sentence < kept]
            if self.unordered:
                random.shuffle(sentence)
            for start in range(0, len(sentence), longest):
                yield sentence[start : start + longest]

    def save(self, folder: Path) -> None:
        """Complete the folder, which already holds the tokens and offsets."""
        self.vocabulary.save(folder)
        if self.documents:
            (folder / "documents").mkdir()
            self.documents.save(folder / "documents")
        described = {key: getattr(self, key) for key in ("unordered", "left_out", "notes", "method", "uniform")}
        (folder / "corpus.json").write_text(json.dumps(described), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        described = json.loads((folder / "corpus.json").read_text("utf-8"))
        if described["method"] == "results":
            described["scores"] = np.memmap(folder / SCORES_FILE, "<f4", "r")
        if described["method"] in ("lsa", "average"):
            described["documents"] = Vocabulary.load(folder / "documents")
        tokens, offsets = map_sentences(folder)
        if offsets[-1] != len(tokens) or len(described.get("scores", tokens)) != len(tokens):
            raise ValueError("a file was cut short")
        return cls(tokens, offsets, Vocabulary.load(folder), **described)


def map_sentences(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """The tokens and offsets, left on disk."""
    tokens, offsets = np.memmap(folder / TOKENS_FILE, "<i4", "r"), np.memmap(folder / OFFSETS_FILE, "<i8", "r")
    return np.asarray(tokens), np.asarray(offsets)


def release(*mapped: np.ndarray) -> None:
    """Let go of the pages read so far, so that memory does not grow with the corpus. They come back when needed."""
    for array in mapped:
        mapping = getattr(array.base, "base", None)
        if isinstance(mapping, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            mapping.madvise(mmap.MADV_DONTNEED)


def token_blocks(path: Path) -> Iterator[np.ndarray]:
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            yield np.frombuffer(block, "<i4")
