"""The command line. Results go to standard output, and progress to standard error."""

import argparse
import gc
import json
import os
import sys
import time
from collections.abc import Sequence
from typing import Any, NoReturn

from embedx import api
from embedx.errors import AmbiguousDatesError, BadRowsError, EmbedxError, counted, explain, quoted
from embedx.maps.settings import MapSettings
from embedx.options import options_of
from embedx.progress import Step, time_left
from embedx.server import serve
from embedx.training.settings import PRESETS, Settings

_FLAG_FOR = {BadRowsError: " (--skip-bad-rows)", AmbiguousDatesError: " (--dates day or --dates month)"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"embedx: {message}. See `{self.prog} --help`.\n")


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


def _train(**arguments: Any) -> None:
    model = api.train(progress=_Report(), **arguments)
    rare = int(model.vocabulary.uncertain.sum())
    size = f"{counted(len(model), model.vocabulary.noun)} in {counted(model.dimension, 'dimension')}"
    print(f"Trained {quoted(arguments['name'])}: {size}{f'; {rare:,} are rare, and so uncertain' if rare else ''}.")


def _neighbors(name: str, query: str, k: int, as_json: bool) -> None:
    model = api.load(name)
    found, named = model.neighbors(query, k), model.vocabulary.label is not None
    for _, term in model.terms(query):
        if model.vocabulary.lookup(term) is None:
            print(f"{quoted(term)} was not in the data; its vector is made from its parts.", file=sys.stderr)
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


def _project(name: str, out: str, top: int | None = None, **settings: Any) -> None:
    chosen = MapSettings(**settings)
    api.map_table(name, chosen.method, chosen.dims, top, chosen.seed, out, _Report())


def _add_options(parser: Any, settings: type) -> None:
    for name, (option, default) in options_of(settings).items():
        how: dict[str, Any] = {"type": type(default), "choices": option.choices and list(option.choices)}
        if isinstance(default, bool):
            how = {"action": "store_true"}
        parser.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, help=option.help, **how)


def _add_train(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="A text, CSV or TSV file, gzipped or not.")
    parser.add_argument("--name", required=True, help="The name to keep the model under.")
    parser.add_argument("--replace", action="store_true", help="Replace a model of that name once the new one is done.")
    rows = parser.add_argument_group("rows").add_argument
    rows("--join", metavar="FILE", help="A second file, with details of the items.")
    rows("--on", metavar="LEFT=RIGHT", help="The column of each file that holds the same IDs.")
    rows("--where", action="append", default=[], metavar="COL=VALUE", help="Keep only these rows; != drops them.")
    rows("--skip-bad-rows", action="store_true", help="Leave out rows that do not fit the table, and count them.")
    recipe = parser.add_argument_group("sentences").add_argument
    recipe("--text", action="append", default=[], metavar="COL", help="A column of text; repeat it for more.")
    recipe("--item", metavar="COL", help="The column of IDs to embed.")
    recipe("--group", metavar="COL", help="The rows that share this value make a sentence.")
    recipe("--order", metavar="COL", help="The numbers or dates that order a group; otherwise the file's order.")
    recipe("--unordered", action="store_true", help="A group is a set, like a basket.")
    recipe("--dates", choices=["day", "month"], help="Which comes first in dates such as 03/04/2026.")
    recipe("--tags", metavar="COL", help="Build each item from its tags as well as its ID.")
    recipe("--detail", action="append", dest="details", metavar="COL", help="A column to keep as an item detail.")
    recipe("--label", metavar="COL", help="The detail that holds the items' names.")
    settings = parser.add_argument_group("settings", "The preset chooses those that you leave out, to suit the data.")
    settings.add_argument("--preset", choices=list(PRESETS), default="balanced", help="How long to train.")
    _add_options(settings, Settings)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="embedx", description="Train and explore embeddings. With no command, open the dashboard.")
    parser.set_defaults(run=serve)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, action: Any, summary: str, of_model: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=action)
        if of_model:
            added.add_argument("name", help="The model's name.")
        return added

    add = command("serve", serve, "Open the dashboard.", of_model=False).add_argument
    add("--host", default=argparse.SUPPRESS, help="127.0.0.1, localhost or ::1.")
    add("--port", type=int, help="By default 8501, or the next free one.")
    add("--no-browser", dest="browser", action="store_false", help="Do not open a browser.")
    _add_train(command("train", _train, "Train a model on a file.", of_model=False))
    add = command("neighbors", _neighbors, "List the items nearest to an item or a formula.").add_argument
    add("query", help="An item's ID or name, or a formula such as 'king - man + woman'.")
    add("-k", type=int, default=10, help="How many to list.")
    add("--json", dest="as_json", action="store_true", help="Print JSON.")
    project = command("project", _project, "Write a map's coordinates, for all items unless --top is given.")
    project.add_argument("--out", required=True, metavar="F.csv", help="The file to write.")
    _add_options(project, MapSettings)
    add = command("export", api.export, "Write a model's vectors.").add_argument
    add("--out", required=True, metavar="FILE", help="The file to write: .vec, .bin, .csv or .parquet.")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(build_parser().parse_args(argv))
    try:
        arguments.pop("run")(**arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("embedx: Cancelled.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains when it flushes at exit
    except (EmbedxError, OSError, MemoryError) as error:
        flag = next((text for kind, text in _FLAG_FOR.items() if isinstance(error, kind)), "")
        message = explain(error) or str(error)
        print(f"embedx: {message[:-1] + flag + '.' if flag else message}", file=sys.stderr)
        return 1
    return 0


def run() -> NoReturn:
    """The `embedx` command."""
    # The allocator that Arrow would choose holds on to over 100 MB after reading a large file.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    code = main()
    gc.freeze()  # or Python spends a tenth of a second at exit collecting what the libraries made
    sys.exit(code)
