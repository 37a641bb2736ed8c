"""Read `king - man + woman`, where items may themselves hold spaces, + and -."""

import re
from collections.abc import Callable
from functools import cache

from embedx.errors import EmbedxError, quoted

Terms = tuple[tuple[int, str], ...]  # (+1 or -1, item)
MAX_SIGNS = 40
_SIGN = re.compile(r'"[^"]*"|(?P<sign>[-+−–])')


def analogy(a: str, b: str, c: str) -> Terms:
    return (-1, a), (1, b), (1, c)


def written(terms: Terms) -> str:
    ordered = sorted(terms, key=lambda term: -term[0])
    return " ".join(f"{'+' if sign > 0 else '-'} {item}" for sign, item in ordered).removeprefix("+ ")


def _proportion(query: str, is_item: Callable[[str], bool]) -> Terms | None:
    """`paris : france :: delhi : ?`, where items may hold colons too."""
    pair, marked, rest = query.partition("::")
    cuts = [at for at, letter in enumerate(pair) if letter == ":"][:MAX_SIGNS]
    third = rest.strip() if is_item(rest.strip()) else re.sub(r"\s*:\s*\??$", "", rest.strip())
    if not (marked and cuts and third):
        return None
    cuts.sort(key=lambda at: pair[at - 1 : at + 2] != " : ")
    readings = [(pair[:at].strip(), pair[at + 1 :].strip()) for at in cuts]
    return analogy(*max(readings, key=lambda both: sum(map(is_item, both))), third)


def parse(query: str, is_item: Callable[[str], bool]) -> Terms:
    """The reading with the fewest terms, all of them items. Double quotes hold an item together.

    If there is none, the query is cut at the signs that have spaces around them, or at all if that finds more items,
    so that the caller can name the unknown term.
    """
    query = query.strip()
    if not query:
        raise EmbedxError("The query is empty. Type an item, or a formula such as king - man + woman.")
    if is_item(query):
        return ((1, query),)
    if proportion := _proportion(query, is_item):
        return proportion
    signs = [match.start() for match in _SIGN.finditer(query) if match["sign"]]
    if "+" not in query:  # then a hyphen inside a word, as in well-known, is no minus
        signs = [at for at in signs if " " in query[max(at - 1, 0) : at + 2]]
    if len(signs) > MAX_SIGNS:
        raise EmbedxError(f"{quoted(query)} has more than {MAX_SIGNS} plus and minus signs. Shorten it.")

    def term(after: int, end: int) -> tuple[int, str]:
        text = query[after + 1 : end].strip()
        is_quoted = len(text) > 2 and text[0] == text[-1] == '"' and not is_item(text)
        return (1 if after < 0 or query[after] == "+" else -1), text[1:-1] if is_quoted else text

    @cache
    def read(after: int) -> Terms | None:
        readings = []
        for end in [*(at for at in signs if at > after), len(query)]:
            first = term(after, end)
            rest = () if end == len(query) else read(end)
            if rest is not None and is_item(first[1]):
                readings.append((first, *rest))
        return min(readings, key=len, default=None)

    cuts = [-1, *(at for at in signs if query[at - 1 : at + 2 : 2].isspace() and 0 < at < len(query) - 1), len(query)]
    every = [-1, *signs, len(query)]
    guesses = [tuple(map(term, own, own[1:])) for own in (cuts, every)]
    usable = (terms for terms in guesses if all(item for _, item in terms))
    whole = read(-1) or (read(0) if signs[:1] == [0] else None)  # it may start with a sign
    return whole or max(usable, key=lambda terms: sum(is_item(item) for _, item in terms), default=guesses[0])
