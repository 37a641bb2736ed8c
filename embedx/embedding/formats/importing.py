"""Make a model from vectors made elsewhere."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embedx import arrays
from embedx.corpus.cleaning import Cleaning
from embedx.datasets.archives import list_files, unzip
from embedx.datasets.limits import check_size
from embedx.datasets.names import hinted
from embedx.datasets.reading import plain_name, read_table
from embedx.datasets.streams import detect_encoding, text_blocks, unpacked
from embedx.datasets.table import Table
from embedx.embedding.formats import fasttext_file, word2vec_file
from embedx.embedding.formats.table_file import all_cells, read_vector_table
from embedx.embedding.model import Model
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError, counted, listing, quoted
from embedx.files import unique_name
from embedx.progress import Progress, Step, silent

Details = dict[str, pa.Array]


def vector_format(path: Path) -> str | None:
    """ "fasttext", "binary", "text" or "projector", if the file's start clearly shows one."""
    with unpacked(path) as (content, _):
        start = content.read(1 << 16)
    if start.startswith(fasttext_file.MAGIC):
        return "fasttext"
    text = start.decode("utf-16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    first, *lines = re.split(r"[\r\n]+", text.strip("\r\n"))
    header = word2vec_file.HEADER.fullmatch(first)
    if header and lines and word2vec_file.trailing_numbers(lines[0]) >= int(header[2]) > 0 and "." in lines[0]:
        return "text"
    if header and re.search(r"[\x00-\x08\x0e-\x1f\ufffd]", text[len(first) : len(first) + 100 + 4 * int(header[2])]):
        return "binary"
    lines = [first, *lines[:-1][:20]]
    # Unlike most numbers in a table, a vector's are decimals, and some are negative.
    if not any(re.search(r"[ \t]-\d*\.\d", line) for line in lines):
        return None
    sizes = {word2vec_file.trailing_numbers(line) for line in lines}
    if all(
        "\t" in line and word2vec_file.trailing_numbers(f"x {line}") == line.strip().count("\t") + 1 for line in lines
    ):
        return "projector" if "." in first.split("\t")[0] else None
    return "text" if min(sizes) >= 5 and "\t" not in first else None


def read_vectors(
    path: Path, scratch: Path, metadata: Path | None = None, columns: Sequence[str] = (), progress: Progress = silent
) -> Model:
    """`metadata` holds item details: matched on an item column, or row by row for vectors without items."""
    files = unzip(list_files([path])[0], scratch / "zip")
    if len(files) > 1:
        raise EmbedxError(f"{quoted(path.name)} holds several files. Unpack it, and import the one with the vectors.")
    path, notes, title = files[0], list[str](), None
    kind, details = vector_format(path) or _format_by_name(path), Details()
    if kind == "fasttext":
        items, counts, vectors, parts, settings = fasttext_file.read_fasttext(_unpacked_copy(path, scratch))
    elif kind in ("text", "binary"):
        items, vectors = (word2vec_file.read_text if kind == "text" else word2vec_file.read_binary)(path, progress)
    else:
        layout = {"header": False, "separator": "\t", "title_rows": 0} if kind == "projector" else {}
        found, vectors, details, title = read_vector_table(_table(path, scratch, layout, progress), columns)
        if found is None and metadata:
            found, details = _row_by_row(metadata, len(vectors), scratch)
            metadata = None
        items = found or [str(i + 1) for i in range(len(vectors))]
    if metadata:
        _match(items, _table(list_files([metadata])[0], scratch, {}, progress), details, notes)
    progress(Step("Checking the vectors"))
    items, rows = _usable(items, vectors, notes, path.name)
    details = {name: values.take(arrays.from_numpy(rows)) for name, values in details.items()}
    vocabulary = Vocabulary.uncounted(
        arrays.from_texts(items), details, next(iter(hinted(list(details), "name")), None)
    )
    origin = {"imported": path.name, "notes": notes, "item column": title}
    vectors = vectors if len(rows) == len(vectors) else vectors[rows]
    if kind != "fasttext":
        return Model(vocabulary, vectors, None, origin)
    vocabulary = replace(vocabulary, counts=counts[rows], support=counts[rows], cleaning=Cleaning(keep_case=True))
    return Model(vocabulary, vectors, parts, origin | {"settings": settings})


def _format_by_name(path: Path) -> str | None:
    """For a file whose start shows no format. None means a table."""
    with unpacked(path) as (content, _):
        start = content.read(4096)
    if re.match(rb"(\xef\xbb\xbf)?\s*<(!doctype|html)", start, re.I):
        raise EmbedxError(
            f"{quoted(path.name)} is a web page, not vectors. Download the file itself; you may need to sign in."
        )
    suffix = plain_name(path).suffix.lower()
    if suffix in (".bin", ".w2v") and re.match(rb"\d+ \d+\s", start):
        return "binary"
    if start[:1] == b"\x80" or suffix in (".bin", ".w2v"):
        raise EmbedxError(
            f"{quoted(path.name)} is not in word2vec's or fastText's format, and embedx opens no pickles. "
            "Export it from its own program as .vec."
        )
    return "text" if suffix == ".vec" or (suffix == ".txt" and b"\t" not in start and b" " in start) else None


def _unpacked_copy(path: Path, scratch: Path) -> Path:
    with unpacked(path) as (content, file), (scratch / plain_name(path)).open("wb") as copy:
        while content is not file and (block := content.read(1 << 22)):
            check_size(path.name, copy.tell(), file.tell())
            copy.write(block)
        return path if content is file else Path(copy.name)


def _table(path: Path, scratch: Path, layout: dict, progress: Progress) -> Table:
    return read_table([path], Path(tempfile.mkdtemp(dir=scratch)), {"gradebook": False} | layout, progress)


def _row_by_row(metadata: Path, size: int, scratch: Path) -> tuple[list[str], Details]:
    """The Projector's metadata: no quoting, and a header only if there is one line more than there are vectors."""
    metadata = list_files([metadata])[0]
    if plain_name(metadata).suffix.lower() in (".tsv", ".txt"):
        rows = [
            line.split("\t")
            for line in "".join(text_blocks(metadata, detect_encoding(metadata))).rstrip("\n").split("\n")
        ]
        has_header = len(rows) == size + 1 and (
            len(rows[0]) > 1 or bool(hinted(rows[0], "name") + hinted(rows[0], "item")) or rows[0][0].lower() == "word"
        )
        details = Details()
        for i, title in enumerate(rows.pop(0) if has_header else [f"column {i + 1}" for i in range(len(rows[0]))]):
            details[unique_name(title, details)] = pa.array(
                [(row[i] if i < len(row) else "") or None for row in rows], pa.string()
            )
    else:
        details = all_cells(_table(metadata, scratch, {}, silent))
    labels = details.pop(next(iter(details))).fill_null("").to_pylist()
    if len(labels) != size:
        raise EmbedxError(
            f"{quoted(metadata.name)} describes {counted(len(labels), 'item')}, and there are {size:,} vectors. "
            "Use the two files that were saved together."
        )
    if len(set(labels)) == size and all(labels):
        return labels, details
    # Labels that repeat are classes, not names.
    return [f"{label} ({i + 1})".strip() for i, label in enumerate(labels)], {
        unique_name("label", details): pa.array(labels)
    } | details


def _match(items: list[str], table: Table, details: Details, notes: list[str]) -> None:
    """Add the table's columns, matched on the one that holds the most items."""
    cells, wanted = all_cells(table), arrays.from_texts(items)
    places = {name: pc.index_in(wanted, values.cast(wanted.type)) for name, values in cells.items()}
    key = min(places, key=lambda name: places[name].null_count)
    if places[key].null_count == len(items):
        raise EmbedxError(
            f"No column of {quoted(table.source)} holds these items, such as {listing(items[:3])}. Add one."
        )
    keys = cells.pop(key).drop_null()
    if len(keys.unique()) < len(keys):
        repeated = pc.value_counts(keys).sort("descending", "counts")[0]["values"].as_py()
        raise EmbedxError(f"{quoted(table.source)} has several rows for {quoted(repeated)}. Keep one for each item.")
    for name, values in cells.items():
        details[unique_name(name, details)] = values.take(places[key])
    if places[key].null_count:
        notes.append(f"{quoted(table.source)} has no row for {counted(places[key].null_count, 'item')}.")


def _usable(items: list[str], vectors: np.ndarray, notes: list[str], source: str) -> tuple[list[str], np.ndarray]:
    """Leave out, by name, the vectors without a direction and the later ones of a repeated item."""
    with np.errstate(all="ignore"):
        lengths = np.einsum("ij,ij->i", vectors, vectors)
    good = np.isfinite(lengths) & (lengths > 0)
    if unusable := [items[i] for i in np.flatnonzero(~good)]:
        notes.append(f"Left out as unusable, being all zeros or not finite: {listing(unusable)}.")
    first: dict[str, int] = {}
    repeated = [items[i] for i in np.flatnonzero(good).tolist() if first.setdefault(items[i], i) != i]
    if repeated:
        notes.append(f"Left out {counted(len(repeated), 'later vector')} of a repeated item: {listing(repeated)}.")
    if not first:
        raise EmbedxError(f"{quoted(source)} holds no usable vectors. Export it again.")
    return list(first), np.array(list(first.values()))
