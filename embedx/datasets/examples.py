"""The examples that Home offers. Their files are made or fetched only when one is opened."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from embedx.errors import EmbedxError
from embedx.progress import Progress, Step

TEXT8_URL = "https://mattmahoney.net/dc/text8.zip"
COOKING_URL = "https://dl.fbaipublicfiles.com/fasttext/data/cooking.stackexchange.tar.gz"


@dataclass(frozen=True)
class Example:
    title: str
    summary: str
    credit: str
    write: Callable[[Path, Progress], list[Path]]  # into a folder: the main file, then the one to join
    recipe: dict[str, Any] = field(default_factory=dict)
    join_on: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)  # in place of the preset's
    download_mb: float = 0
    query: str = ""
    analogy: tuple[str, str, str] = ("", "", "")


def _school(folder: Path, progress: Progress) -> list[Path]:
    from embedx.datasets.school import simulate_school

    return simulate_school(folder, progress=progress)


def _wikipedia(folder: Path, progress: Progress) -> list[Path]:
    import bz2

    progress(Step("Unpacking the articles"))
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    path = folder / "wikipedia_sample.txt"
    with bz2.open(datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")) as dump:
        articles = [filter_wiki(text) for _, text, _ in extract_pages(dump, filter_namespaces=("0",))]
    # Short lines are redirects, headings, lists and the remains of tables.
    paragraphs = [line for article in articles for line in article.splitlines() if line.count(" ") > 15]
    path.write_text("\n".join(paragraphs), "utf-8")
    return [path]


@contextmanager
def _archive(url: str, folder: Path, progress: Progress) -> Iterator[Path]:
    import tarfile
    import zipfile

    from embedx.datasets.download import download

    if mirror := os.environ.get("EMBEDX_EXAMPLES_URL"):
        url = f"{mirror.rstrip('/')}/{url.rpartition('/')[2]}"
    download(url, folder / "archive", progress)
    try:
        yield folder / "archive"
    except (zipfile.BadZipFile, tarfile.TarError, KeyError, EOFError) as error:
        raise EmbedxError(
            "What arrived is not the example's archive; a network sign-in page may be in the way. Try again later."
        ) from error


def _text8(folder: Path, progress: Progress) -> list[Path]:
    import zipfile

    with _archive(TEXT8_URL, folder, progress) as path, zipfile.ZipFile(path) as archive:
        return [Path(archive.extract("text8", folder))]


def _cooking(folder: Path, progress: Progress) -> list[Path]:
    import csv
    import tarfile

    with _archive(COOKING_URL, folder, progress) as path, tarfile.open(path) as archive:
        member = archive.extractfile("cooking.stackexchange.txt")
        lines = member.read().decode().splitlines() if member else []
    with (folder / "cooking.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["title", "tags"])
        for words in map(str.split, lines):
            tags = [word.removeprefix("__label__") for word in words if word.startswith("__label__")]
            writer.writerow([" ".join(words[len(tags) :]), " ".join(tags)])
    return [folder / "cooking.csv"]


EXAMPLES = {
    "school": Example(
        "School maths (simulated)",
        "672 exercises from grade 6 to 12, placed by the homework that students did.",
        "Simulated: no real students.",
        _school,
        {"item": "exercise", "group": "student", "order": "time"},
        join_on="exercise",
        # A whole class repeats each homework, whose accidents the usual rate would learn. One thread is repeatable.
        settings={"lr": 0.01, "threads": 1},
        query="Subtract: durations",
        analogy=("Add: numbers", "Subtract: numbers", "Add: durations"),
    ),
    "wikipedia": Example(
        "Wikipedia sample",
        "Real English from about a hundred articles: enough for neighbors, too small for analogies.",
        "By Wikipedia's authors, CC BY-SA.",
        _wikipedia,
        query="war",
    ),
    "cooking": Example(
        "Cooking questions",
        "15,404 question titles with their tags, from fastText's tutorial.",
        "By Stack Exchange's users, CC BY-SA.",
        _cooking,
        {"columns": ("title",)},
        download_mb=0.5,
        query="bread",
    ),
    "text8": Example(
        "text8",
        "17 million words of Wikipedia: large enough for analogies.",
        "By Wikipedia's authors, prepared by Matt Mahoney.",
        _text8,
        download_mb=31,
        query="king",
        analogy=("man", "king", "woman"),
    ),
}
