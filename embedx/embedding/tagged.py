"""Tokens made of tags, an outcome and an ID: the names of their parts, and the labels that users read and type."""

import re
from typing import NamedTuple

OUTCOMES = ("right", "wrong", "unanswered")
_LABEL = re.compile(rf"(?:(?:tags?) (?P<tags>.+?)|no tags)(?:: *(?P<outcome>{'|'.join(OUTCOMES)}))?", re.I | re.S)


class Tagged(NamedTuple):
    tags: tuple[str, ...] = ()
    outcome: str | None = None
    item: str | None = None

    @property
    def parts(self) -> list[str]:
        named = [*(("tag", tag) for tag in dict.fromkeys(self.tags)), ("outcome", self.outcome), ("id", self.item)]
        return [f"{kind} {value}" for kind, value in named if value is not None]

    @property
    def label(self) -> str:
        """Such as `tags 51, 131: right`, or with an ID `7900 (tag 51): right`."""
        shown = ", ".join(f'"{tag}"' if "," in tag else tag for tag in self.tags)
        tags = f"tag{'s' * (len(self.tags) > 1)} {shown}" if self.tags else "no tags"
        subject = tags if self.item is None else f"{self.item} ({tags})" if self.tags else self.item
        return f"{subject}: {self.outcome}" if self.outcome else subject


def read_label(text: str) -> Tagged | None:
    """The tags and outcome in a label without an ID; None if the text is no such label."""
    match = _LABEL.fullmatch(text.strip())
    if match is None:
        return None
    tags = [
        quoted or bare.strip() for quoted, bare in re.findall(r'\s*"([^"]*,[^"]*)"\s*|([^,]+)', match["tags"] or "")
    ]
    return Tagged(tuple(filter(None, tags)), match["outcome"] and match["outcome"].lower())
