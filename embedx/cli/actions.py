"""What each command does. Results go to standard output, and progress to standard error."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from embedx.api import making, tables, using
from embedx.errors import (
    counted,
    quoted,
)
from embedx.progress import Step, time_left


class _Report:
    """Prints each step once, and how far it has come every few seconds."""

    def __init__(self) -> None:
        self.label = ""
        self.began = self.printed = 0.0

    def __call__(self, step: Step) -> None:
        now = time.monotonic()
        if step.label != self.label:
            self.label, self.began, self.printed = step.label, now, now
            print(step.label, file=sys.stderr)
        elif step.done and now - self.printed > 3:
            self.printed = now
            print(f"  {step.done:4.0%}  {time_left(step.done, now - self.began)}", file=sys.stderr)


def _announce(verb: str, name: str, model: Any) -> None:
    rare = int(model.vocabulary.uncertain.sum())
    size = f"{counted(len(model), model.noun)} in {counted(model.dimension, 'dimension')}"
    print(f"{verb} {quoted(name)}: {size}{f'; {rare:,} are rare, and so uncertain' if rare else ''}.")


def train(**arguments: Any) -> None:
    _announce("Trained", arguments["name"], making.train(progress=_Report(), **arguments))


def import_vectors(**arguments: Any) -> None:
    _announce("Imported", arguments["name"], making.import_vectors(progress=_Report(), **arguments))


def neighbors(name: str, query: str, k: int, as_json: bool = False, where: Sequence[str] = ()) -> None:
    model, limits = using.load(name), dict[str, list[str]]()
    for detail, _, value in (rule.partition("=") for rule in where):
        limits.setdefault(detail, []).append(value)
    found, named = model.neighbors(query, k, limits), model.vocabulary.label is not None
    for _, term in model.terms(query):
        if caveat := model.caveat(term):
            print(caveat, file=sys.stderr)
    if as_json:
        print(
            json.dumps(
                [{"item": n.item, "similarity": n.similarity} | ({"name": n.name} if named else {}) for n in found]
            )
        )
        return
    for n in found:
        print(
            f"{n.similarity:6.3f}  {n.item}{f'  {n.name}' if n.name != n.item else ''}{'  (uncertain)' * n.uncertain}"
        )


def card(as_json: bool = False, **arguments: Any) -> None:
    found = using.card(progress=_Report(), **arguments)
    lines = [found.verdict, *found.advice, *(figure.sentence for figure in found.figures)]
    print(json.dumps(asdict(found)) if as_json else "\n".join(lines))


def tags(as_json: bool = False, **arguments: Any) -> None:
    found = tables.tags(progress=_Report(), **arguments)
    if as_json:
        print(json.dumps(found))
        return
    for title, own in {"All rows": found, **found.get("groups", {})}.items():
        figures = {name.replace("_", " "): value for name, value in own.items() if isinstance(value, int | float)}
        print(title, *(f"  {name}: {round(value, 2):,}" for name, value in figures.items()), sep="\n")
        for tag, rows in list(own["counts"].items())[:20]:
            result = own.get("results", {}).get(tag)
            print(f"  {rows:11,}  {tag}" + (f"  ({result['correct']:.0%} correct)" if result else ""))
    print(*found["sentences"], sep="\n")


def predict(as_json: bool = False, **arguments: Any) -> None:
    scores = tables.predict(progress=_Report(), **arguments)[1]
    if as_json:
        print(json.dumps(scores))
    elif scores:
        print(f"Learned from {counted(scores['learned'], 'row')}, and scored on {scores['scored']:,} others.")
        for method, figures in scores["methods"].items():
            print(
                f"{method}\n  "
                + ", ".join(f"{name} {value:.4f}" for name, value in figures.items() if value is not None)
            )
        print(scores["gain"], *scores["notes"], sep="\n")
    elif "train" in arguments:
        print("There is no score: the test rows have no answers, or only for texts or students that it learned from.")


def reporting(function: Callable[..., object]) -> Callable[..., object]:
    return lambda **arguments: function(progress=_Report(), **arguments)
