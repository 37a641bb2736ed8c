"""The commands and their flags."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from embedx.api import using
from embedx.cli import actions
from embedx.corpus.cleaning import Cleaning
from embedx.datasets.layout import TEXT_KINDS
from embedx.maps.settings import MapSettings
from embedx.options import options_of
from embedx.server import serve
from embedx.training.settings import PRESETS, Settings

_SEPARATORS = "space, comma, semicolon, bar, angle, list, words or none."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"embedx: {message}. See `{self.prog} --help`.\n")


def _add_predict(parser: argparse.ArgumentParser) -> None:
    tasks = parser.add_subparsers(title="tasks", dest="task", required=True, metavar="TASK")
    summaries = {
        "tags": "Suggest tags for a text; adds predicted_tags.",
        "pairs": "Tell duplicate questions from others; adds probability.",
        "success": "Predict whether students answer correctly; adds probability.",
        "apply": "Use a kept predictor.",
        "alike": "Without labels, list the most alike rows of one column.",
    }
    for task, summary in summaries.items():
        own = tasks.add_parser(task, help=summary, description=summary, argument_default=argparse.SUPPRESS)
        need = partial(own.add_argument, required=True, metavar="COL")
        need("--test", metavar="FILE", help="The rows to predict for.")
        need("--out", metavar="F.csv", help="The file to write.")
        rows = _add_reading(own)
        if task in ("tags", "pairs", "alike"):
            need("--text", action="store" if task == "alike" else "append", help="A column of text.")
        if task == "tags":
            need("--tags", help="The column of tags.")
            own.add_argument("--tag-separator", metavar="NAME", help=_SEPARATORS)
            own.add_argument(
                "--fasttext", action="store_true", help="Compare with fastText's classifier, which is slower."
            )
        if task == "pairs":
            need("--label", help="1 or yes for a duplicate; 0 or no otherwise.")
        if task == "success":
            for flag, what in {"--item": "exercise", "--group": "student", "--outcome": "mark"}.items():
                need(flag, help=f"The column with the {what}.")
            own.add_argument("--tags", metavar="COL", help="The exercises' tags or skill.")
            own.add_argument(
                "--order", metavar="COL", help="What orders a student's answers; otherwise the file's order."
            )
            _add_marks(rows)
        if task == "apply":
            own.add_argument("name", help="The predictor's name.")
        elif task != "alike":
            need("--train", metavar="FILE", help="The rows to learn from.")
            own.add_argument("--name", help="Keep the predictor under this name.")
            own.add_argument(
                "--embedding", metavar="MODEL", help="A model of words, or for success one to take settings from."
            )
            own.add_argument("--json", dest="as_json", action="store_true", help="Print the scores as JSON.")
            _add_options(own, Settings, ("seed", "threads"))


def _add_options(parser: Any, settings: type, only: Sequence[str] = ()) -> None:
    for name, (option, default) in options_of(settings).items():
        if only and name not in only:
            continue
        how: dict[str, Any] = {"type": type(default), "choices": option.choices and list(option.choices)}
        if isinstance(default, bool):
            how = {"action": "store_true"}
        parser.add_argument(f"--{name.replace('_', '-')}", help=option.help, **how)


def _add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", required=True, help="The name to keep the model under.")
    parser.add_argument("--replace", action="store_true", help="Replace a model of that name once the new one is done.")


def _add_reading(parser: argparse.ArgumentParser) -> Callable[..., object]:
    """Returns what adds to the flags about rows."""
    add = parser.add_argument_group("reading", "Guessed, unless given.").add_argument
    add("--layout", dest="kind", choices=TEXT_KINDS, help="How a text file is laid out.")
    add("--separator", type=lambda text: {"tab": "\t", r"\t": "\t"}.get(text, text), help="One character, or tab.")
    add("--encoding", help="Such as utf-8 or cp1252.")
    add("--title-rows", type=int, metavar="N", help="Lines to pass over before the table.")
    add("--header", action=argparse.BooleanOptionalAction, help="Whether the first row names the columns.")
    add("--sheet", help="The workbook's sheet; otherwise the one with the most rows.")
    add("--gradebook", action=argparse.BooleanOptionalAction, help="Whether there is a column for each exercise.")
    add("--skip-bad-rows", action="store_true", help="Leave out rows that do not fit the table, and count them.")
    add = parser.add_argument_group("rows").add_argument
    add("--join", metavar="FILE", help="A second file, with details of the items.")
    add("--join-sheet", metavar="SHEET", help="Its sheet, if it is a workbook.")
    add("--on", metavar="LEFT=RIGHT", help="The column of each file that holds the same IDs.")
    add("--where", action="append", metavar="COL=VALUE", help="Keep only these rows; also !=, >=, <=, > and <.")
    add("--dates", choices=["day", "month"], help="Which comes first in dates such as 03/04/2026.")
    return add


def _add_marks(add: Callable[..., object]) -> None:
    add(
        "--meaning",
        action="append",
        dest="meanings",
        metavar="VALUE=MEANING",
        help="right, wrong, unanswered or left-out.",
    )
    add("--pass-mark", type=float, help="The share of the full mark that counts as right; 0.5 by default.")
    add("--out-of", type=float, help="The full mark; otherwise judged from the highest.")


def _add_tags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="+", help="A table, or plain text.")
    parser.add_argument("--tags", required=True, metavar="COL", help="A column of tags, categories or text.")
    parser.add_argument("--tag-separator", metavar="NAME", help=_SEPARATORS)
    parser.add_argument("--by", metavar="COL", help="Give the figures for each value of this column too.")
    parser.add_argument("--outcome", metavar="COL", help="Give the share answered correctly for each tag.")
    parser.add_argument("--json", dest="as_json", action="store_true", help="Print JSON, with every tag.")
    add = _add_reading(parser)
    add(
        "--distinct",
        nargs="*",
        metavar="COL",
        help="Leave out duplicates: rows that repeat these or the usual columns.",
    )
    _add_marks(add)


def _add_train(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="+", help="Text, CSV, TSV, xlsx, Parquet or JSON Lines; gz, zip or a folder too.")
    _add_name(parser)
    parser.add_argument("--like", metavar="MODEL", help="Use this model's recipe and settings on the newer file.")
    add = _add_reading(parser)
    add("--distinct", nargs="*", metavar="COL", help="Drop rows that repeat these columns, or with none, all columns.")
    add("--share", type=float, help="Keep this share of the groups, whole, or else of the rows.")
    add("--detail", action="append", dest="details", metavar="COL", help="A column to keep as an item detail.")
    add("--label", metavar="COL", help="The detail that holds the items' names.")
    add = parser.add_argument_group("IDs and tags").add_argument
    add("--item", metavar="COL", help="The column of IDs to embed.")
    add("--group", metavar="COL", help="The rows that share this value make a sentence.")
    add("--order", metavar="COL", help="The numbers or dates that order a group; otherwise the file's order.")
    add("--unordered", action="store_true", help="A group is a set, like a basket.")
    add("--tags", metavar="COL", help="With --item, build items from these tags; alone, embed the tags.")
    add("--tag-separator", metavar="NAME", help=_SEPARATORS)
    add("--outcome", metavar="COL", help="Learn interactions: each answer is its question's tags and this outcome.")
    _add_marks(add)
    add("--own-id", action="store_true", help="The question's ID is a part of each interaction too.")
    add("--by-results", action="store_true", help="Items are alike when the same students got them right.")
    text = parser.add_argument_group("text")
    text.add_argument("--text", action="append", metavar="COL", help="A column of text; repeat it for more.")
    text.add_argument("--documents", action="store_true", help="A vector for each row, by TF-IDF with LSA.")
    text.add_argument("--word-model", metavar="MODEL", help="A vector for each row, by averaging this model's words.")
    _add_options(text, Cleaning)
    settings = parser.add_argument_group("settings", "The preset chooses those that you leave out, to suit the data.")
    settings.add_argument("--preset", choices=list(PRESETS), help="How long to train; balanced by default.")
    _add_options(settings, Settings)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="embedx", description="Train and explore embeddings. With no command, open the dashboard.")
    parser.set_defaults(run=serve)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, action: Any, summary: str, of_model: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, argument_default=argparse.SUPPRESS)
        added.set_defaults(run=action)
        if of_model:
            added.add_argument("name", help="The model's name.")
        return added

    add = command("serve", serve, "Open the dashboard.", of_model=False).add_argument
    add("--host", help="Beyond 127.0.0.1 it needs a password: asked for, or in EMBEDX_PASSWORD.")
    add("--view-only", nargs="+", metavar="MODEL", help="Let visitors only explore these models.")
    add("--port", type=int, help="By default 8501, or the next free one.")
    add("--no-browser", dest="browser", action="store_false", help="Do not open a browser.")
    _add_train(command("train", actions.train, "Train a model on a file.", of_model=False))
    _add_tags(command("tags", actions.tags, "Count the tags, categories or words in a column.", of_model=False))
    _add_predict(command("predict", actions.predict, "Put vectors to work on a task, and score it.", of_model=False))
    importing = command("import", actions.import_vectors, "Keep vectors made elsewhere as a model.", of_model=False)
    importing.add_argument("file", help="word2vec, GloVe, fastText, the Projector's vectors, or a table.")
    _add_name(importing)
    importing.add_argument("--metadata", metavar="FILE", help="Item details, or the Projector's metadata.")
    importing.add_argument("--column", action="append", dest="columns", metavar="COL", help="A table's vector column.")
    add = command("neighbors", actions.neighbors, "List the items nearest to an item or a formula.").add_argument
    add("query", help="An item's ID or name, or a formula such as 'king - man + woman'.")
    add("-k", type=int, default=10, help="How many to list.")
    add("--json", dest="as_json", action="store_true", help="Print JSON.")
    add("--where", action="append", metavar="DETAIL=VALUE", help="List only items with this value; repeat for more.")
    add = command(
        "axis", actions.reporting(using.axis_table), "Write each item's place in the teaching order."
    ).add_argument
    add("--out", required=True, metavar="F.csv", help="The file to write.")
    add("--level", metavar="DETAIL", help="The levels that say which end is the start; guessed unless given.")
    add = command("card", actions.card, "Say how far a model can be trusted.").add_argument
    add("--test", metavar="FILE", help="Your own analogies, or pairs with ratings.")
    add("--no-refit", dest="refit", action="store_false", help="Leave out the figures that need two more trainings.")
    add("--json", dest="as_json", action="store_true", help="Print JSON.")
    add = command("report", actions.reporting(using.report), "Write a report as one HTML file.").add_argument
    add("--out", required=True, metavar="F.html", help="The file to write.")
    add("--query", action="append", dest="queries", help="An item, formula or analogy to show; repeat it for more.")
    add("--with-rows", action="store_true", help="Add the first rows, and items that are texts or people.")
    add("--no-refit", dest="refit", action="store_false", help="Leave out the figures that need two more trainings.")
    project = command(
        "project", actions.reporting(using.map_table), "Write a map's coordinates, for all items unless --top is given."
    )
    project.add_argument("--out", required=True, metavar="FILE", help="F.csv, or F.html for a map to explore.")
    project.add_argument("--clusters", action="store_true", help="Add each item's cluster and subcluster.")
    _add_options(project, MapSettings)
    add = command(
        "export", actions.reporting(using.export), "Write a model's vectors, or a table made with them."
    ).add_argument
    add(
        "--out",
        required=True,
        metavar="FILE",
        help="The file to write: .vec, .bin, .w2v, .csv, .parquet, .tsv, .embedx.",
    )
    add("--rows", choices=["vectors", "progression"], help="Write your own table, with these added as columns.")
    add("--neighbors", type=int, metavar="K", help="Write the K nearest of every item.")
    return parser
