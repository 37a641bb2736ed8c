"""A word cloud made from counts, so that every tag is drawn as it is spelled."""

import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from unicodedata import bidirectional

from embedx.errors import listing

MOST_WORDS = 120
_THEMES = {  # the background, then the words' colors
    False: ("#fdfcfa", "#0b7a75", "#0060a0", "#b85088", "#b06a00", "#6a4fd0", "#1d2b2f"),
    True: ("#11191c", "#5fd4c8", "#62b8f0", "#f090c0", "#f8b848", "#b0a0f8", "#e6edec"),
}


@dataclass(frozen=True)
class Cloud:
    png: bytes  # empty if nothing can be drawn
    svg: Callable[[], bytes]
    drawn: list[str]
    note: str | None  # about tags that no installed font can draw


def draw_cloud(counts: dict[str, int], dark: bool = False, of_text: bool = False) -> Cloud:
    """The commonest of `counts`, which is sorted; `of_text` drops stop words. The same input gives the same picture."""
    from PIL import features
    from wordcloud import STOPWORDS, WordCloud

    background, *colors = _THEMES[dark]
    kept = [pair for pair in counts.items() if not (of_text and pair[0] in STOPWORDS)] or list(counts.items())
    words = dict(kept[:MOST_WORDS])
    font, missing = _best_font(list(words))
    note = None
    if not features.check("raqm"):  # without it, Pillow draws these scripts backwards and unjoined
        missing += [word for word in words if word not in missing and {"R", "AL"} & set(map(bidirectional, word))]
    if missing:
        note = (
            f"No one font on this computer can also draw {listing(missing, most=3)}. "
            "Install Noto Sans for that script (Noto Sans CJK for Chinese, Japanese and Korean), "
            "and the FriBiDi library for Arabic or Hebrew. Then restart embedx."
        )
    drawable = {" ".join(tag.split())[:60]: count for tag, count in reversed(words.items()) if tag not in missing}
    drawable = dict(reversed(drawable.items()))  # of two that are cut to the same, the commoner stands
    if not drawable:
        return Cloud(b"", bytes, [], note)
    cloud = WordCloud(
        font_path=font,
        width=700,
        height=300,
        scale=2,
        background_color=background,
        max_font_size=64,
        min_font_size=7,
        margin=5,
        prefer_horizontal=1,
        relative_scaling=0.4,
        random_state=1,
        color_func=lambda word, **_: colors[zlib.crc32(word.encode()) % len(colors)],
    ).generate_from_frequencies(drawable)
    picture = io.BytesIO()
    cloud.to_image().save(picture, "PNG")

    def svg() -> bytes:
        """With the font's letters inside, unless it is one of a collection, which wordcloud cannot take apart."""
        return cloud.to_svg(embed_font=not font.lower().endswith((".ttc", ".otc"))).encode()

    return Cloud(picture.getvalue(), svg, [word for (word, _), *_ in cloud.layout_], note)


def _best_font(words: list[str]) -> tuple[str, list[str]]:
    """The installed font that can draw the most words, and those that it cannot."""
    import matplotlib
    from matplotlib.font_manager import findSystemFonts

    def missing(font: str) -> list[str]:
        return [word for word in words if not _characters(font).issuperset(map(ord, "".join(word.split())))]

    font = f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf"
    if missing(font):
        installed = sorted(path for path in findSystemFonts() if "lastresort" not in path.lower())
        font = min([font, *installed], key=lambda path: (len(missing(path)), "Regular" not in path))
    return font, missing(font)


@cache
def _characters(font: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(font).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()
