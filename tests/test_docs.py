import re
import shlex

from embedx.cli import main
from embedx.cli.parser import build_parser
from embedx.datasets import limits
from tests.helpers import ROOT

PAGES = {path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def test_the_examples_run(tmp_path, monkeypatch, workspace):
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", PAGES["commands.md"], re.S):
        if language == "python":
            exec(code, {})
        else:
            assert {main(shlex.split(line)[1:]) for line in code.replace("\\\n", "").splitlines()} == {0}
    assert {entry.name for entry in workspace.models.entries()} == {"maths", "copy", "answers"}


def test_every_flag_in_the_docs_exists():
    commands = build_parser()._subparsers._group_actions[0].choices
    commands |= {
        f"predict {name}": task for name, task in commands["predict"]._subparsers._group_actions[0].choices.items()
    }
    flags = {flag for command in commands.values() for flag in command._option_string_actions}
    assert set(re.findall(r"(?<![-\w])--[a-z][a-z-]+", " ".join(PAGES.values()))) <= flags


def test_the_stated_limits_are_the_real_ones():
    stated = [f"{number:,}" for number in (limits.MAX_FILES, limits.MAX_COLUMNS, limits.MAX_VOCABULARY)]
    stated += [f"{limits.MAX_BYTES / 1e9:g} GB", f"{limits.MAX_ROW_BYTES / 1e6:g} MB", f"{limits.MAX_PACKING} times"]
    assert all(f"| {figure} |" in PAGES["files.md"] for figure in stated)
