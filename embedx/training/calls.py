"""The embedx, fastText and gensim calls that match a model's recipe and settings."""

import shlex
from dataclasses import asdict
from typing import IO, Any

import numpy as np

from embedx.corpus.cleaning import Cleaning
from embedx.corpus.corpus import Corpus
from embedx.corpus.recipes import Documents, Interactions, Recipe, Results, Sequences, TagSets, Text
from embedx.training.settings import Settings
from embedx.training.variations import applies

SENTENCES_FILE = "sentences.txt"


def embedx_call(recipe: Recipe, settings: Settings, files: list[str], joined: str, reading: dict[str, Any]) -> str:
    """`joined` names the second file, and `reading` holds the corrections to how the first is read."""
    flags: list[tuple[str, Any]] = [("name", "copy"), *_recipe_flags(recipe)]
    flags += [
        ("layout" if name == "kind" else name if value is not False else f"no_{name}", value is False or value)
        for name, value in reading.items()
        if (name, value) != ("skip_bad_rows", False)
    ]
    if recipe.join:
        flags += [("join", joined), ("on", f"{recipe.join.left}={recipe.join.right}")]
    tests = {"in": "=", "not in": "!="}
    flags += [
        ("where", f"{rule.column}{tests.get(rule.test, rule.test)}{v}") for rule in recipe.where for v in rule.values
    ]
    flags += [("detail", column) for column in recipe.details or ()]
    flags += [
        ("label", recipe.label),
        ("dates", recipe.dates),
        ("share", None if recipe.sample == 1 else recipe.sample),
    ]
    method = "lsa" if isinstance(recipe, Documents | Results) else "sentences"
    flags += [pair for pair in asdict(settings).items() if applies(pair[0], method, False, settings.subwords)]
    words = [_flag(name, value) for name, value in flags if value is not None and value is not False]
    words += [shlex.join(["--distinct", *recipe.distinct])] if recipe.distinct is not None else []
    return " ".join([shlex.join(["embedx", "train", *files]), *words])


def _flag(name: str, value: Any) -> str:
    flag = f"--{name.replace('_', '-')}"
    return flag if value is True else f"{flag}{'=' if str(value).startswith('-') else ' '}{shlex.quote(str(value))}"


def _recipe_flags(recipe: Recipe) -> list[tuple[str, Any]]:
    if isinstance(recipe, TagSets):
        return [("tags", recipe.column), ("tag_separator", recipe.separator)]
    if isinstance(recipe, Text):
        flags: list[tuple[str, Any]] = [("text", column) for column in recipe.columns]
        if isinstance(recipe, Documents):
            flags.append(("word_model", recipe.word_model) if recipe.word_model else ("documents", True))
        return flags + [pair for pair in asdict(recipe.cleaning).items() if pair not in asdict(Cleaning()).items()]
    assert isinstance(recipe, Sequences)
    flags = [(name, getattr(recipe, name)) for name in ("item", "group", "order", "unordered", "tags")]
    flags.append(("tag_separator", recipe.separator))
    if isinstance(recipe, Interactions | Results):
        marking = recipe.marking
        flags += [("outcome", marking.column), ("pass_mark", marking.pass_mark), ("out_of", marking.out_of)]
        flags += [("meaning", f"{value}={meaning.replace(' ', '-')}") for value, meaning in marking.meanings]
        flags.append(("own_id", recipe.own_id) if isinstance(recipe, Interactions) else ("by_results", True))
    return flags


def fasttext_call(settings: Settings) -> str:
    s = settings
    pieces = f"-minn {s.min_n} -maxn {s.max_n} -bucket {s.buckets}" if s.subwords else "-minn 0 -maxn 0"
    return (
        f"fasttext {s.model} -input {SENTENCES_FILE} -output model -dim {s.dim} -ws {s.window} -epoch {s.epochs} "
        f"-minCount {s.min_count} -lr {s.lr} -neg {s.negative} -loss {s.loss} -t {s.sample or 1} {pieces} "
        f"-seed {s.seed} -thread {s.threads}"
    )


def gensim_arguments(settings: Settings) -> dict[str, Any]:
    s = settings
    return {
        "sg": int(s.model == "skipgram"),
        "vector_size": s.dim,
        "window": s.window,
        "epochs": s.epochs,
        "min_count": s.min_count,
        "alpha": s.lr,
        "hs": int(s.loss != "ns"),
        "negative": s.negative if s.loss == "ns" else 0,
        "sample": s.sample,
        "seed": s.seed,
        "workers": s.threads,
    }


def gensim_call(settings: Settings) -> str:
    kind, arguments = "FastText" if settings.subwords else "Word2Vec", gensim_arguments(settings)
    if settings.subwords:
        arguments |= {"min_n": settings.min_n, "max_n": settings.max_n, "bucket": settings.buckets}
    listed = ", ".join(f"{name}={value}" for name, value in arguments.items())
    return f'from gensim.models import {kind}\n\nmodel = {kind}(corpus_file="{SENTENCES_FILE}", {listed})'


def write_sentences(corpus: Corpus, file: IO[bytes]) -> None:
    """As those calls read them: a line each, with spaces between the items."""
    keys = np.array(corpus.vocabulary.keys, object)
    for piece in corpus.pieces(len(keys), 1000, np.random.default_rng(0)):
        file.write(f"{' '.join(keys[piece].tolist())}\n".encode())
