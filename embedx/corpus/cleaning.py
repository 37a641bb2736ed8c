"""How text becomes words."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from embedx.errors import NoSpacesError
from embedx.options import check_options, option

LANGUAGES = {
    "en": "English", "ar": "Arabic", "ca": "Catalan", "cs": "Czech", "da": "Danish", "nl": "Dutch", "fi": "Finnish",
    "fr": "French", "de": "German", "el": "Greek", "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian",
    "it": "Italian", "nb": "Norwegian", "fa": "Persian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "es": "Spanish", "sv": "Swedish", "tr": "Turkish",
}  # fmt: skip
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
NUMBER = "<number>"
# Letters and digits with their combining marks; apostrophes inside a word; the ends of c++ and c#.
_WORD = (
    r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c]*(?:'[\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*(?:(?<=\p{L})(?:\+\+|#)(?![\p{L}\p{N}]))?"
)


@dataclass(frozen=True)
class Cleaning:
    keep_case: bool = option(False, "Keep capitals", "Treat Apple and apple as different words.")
    keep_punctuation: bool = option(False, "Keep punctuation", "Treat each mark, such as ? or =, as a word.")
    keep_html: bool = option(False, "Keep HTML", "Leave tags such as <p> in the text instead of removing them.")
    drop_stop_words: bool = option(False, "Drop stop words", "Leave out little words such as the, of and is.")
    phrases: bool = option(False, "Join phrases", "Join pairs of words that keep occurring together, as in new_york.")
    characters: bool = option(
        False, "Split into characters", "For scripts written without spaces, treat each character as a word."
    )
    numbers: str = option(
        "keep",
        "Numbers",
        "Whether numbers stay, all become one word, or go.",
        choices={"keep": "Keep", "merge": "Merge", "drop": "Drop"},
    )
    reduce: str = option(
        "none",
        "Word forms",
        "Stems cut endings off (studies: studi); lemmas give the dictionary form (mice: mouse).",
        choices={"none": "As written", "stem": "Stems", "lemma": "Lemmas"},
    )
    language: str = option("en", "Language", "Used for stop words, stems and lemmas.", choices=LANGUAGES)

    def __post_init__(self) -> None:
        check_options(self)

    @property
    def changes_words(self) -> bool:
        return self.drop_stop_words or self.numbers != "keep" or self.reduce != "none"


def words_of(text: str, cleaning: Cleaning = Cleaning()) -> list[str]:
    """The words of a text without HTML. Phrases are not joined: that depends on the whole corpus."""
    text = unicodedata.normalize("NFC", text if cleaning.keep_case else text.replace("İ", "i").lower())
    words = _finder(cleaning.keep_punctuation, cleaning.characters)(text.replace("’", "'"))
    return list(filter(None, map(_changer(cleaning), words))) if cleaning.changes_words else words


def check_spaces(texts: list[str], cleaning: Cleaning) -> None:
    """Refuse text in a script without spaces, whose "words" would be whole clauses."""
    text = " ".join(texts)
    if text.isascii() or cleaning.characters:
        return
    import regex

    runs = regex.findall(rf"[{UNSPACED}]+", text)
    unspaced = sum(map(len, runs))
    if unspaced > 0.4 * sum(map(str.isalpha, text)) and unspaced > 5 * len(runs):
        raise NoSpacesError(
            "This text has no spaces between its words, so embedx cannot tell where they end. "
            "Put spaces in with a word segmenter, or choose to split it into characters."
        )


@cache
def _finder(punctuation: bool, characters: bool) -> Callable[[str], list[str]]:
    import regex

    word = _WORD.replace(r"[\p{L}\p{N}", rf"[[\p{{L}}\p{{N}}--[{UNSPACED}]]") if characters else _WORD
    choices = [rf"[{UNSPACED}]\p{{M}}*"] * characters + [word] + [r"[\p{P}\p{S}]"] * punctuation
    return regex.compile("|".join(choices), regex.V1).findall


@cache
def _changer(cleaning: Cleaning) -> Callable[[str], str]:
    """A word's form in the corpus; empty if it is left out."""
    stop_words = _stop_words(cleaning.language) if cleaning.drop_stop_words else set()
    reduce = _reducer(cleaning)

    def change(word: str) -> str:
        if word.isdecimal() and cleaning.numbers != "keep":
            return NUMBER if cleaning.numbers == "merge" else ""
        if word.lower() in stop_words:
            return ""
        return reduce(word) if cleaning.keep_case else reduce(word).lower()

    return change


def _stop_words(language: str) -> set[str]:
    if language == "en":  # the other library's English list holds words such as computer and fire
        from wordcloud import STOPWORDS

        return STOPWORDS
    from stop_words import get_stop_words

    return set(get_stop_words(language))


def _reducer(cleaning: Cleaning) -> Callable[[str], str]:
    if cleaning.reduce == "stem":
        import Stemmer

        return Stemmer.Stemmer(LANGUAGES[cleaning.language].lower(), 0).stemWord
    if cleaning.reduce == "lemma":
        from simplemma import lemmatize

        return lambda word: "_".join(lemmatize(word, cleaning.language).split())
    return str
