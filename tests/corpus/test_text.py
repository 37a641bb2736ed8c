import random
from collections import Counter

import pytest

from embedx.corpus.cleaning import words_of
from embedx.corpus.recipes import Text
from embedx.errors import EmbedxError
from tests.helpers import sentences


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t stop—it's 'C++' or C#, a+b!", "don't stop it's c++ or c# a b"),
        ("E\u0301LÈVE «Привет» 한국어 हिन्दी", "élève привет 한국어 हिन्दी"),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


def test_the_fast_path_equals_splitting_each_line(add):
    draw = random.Random(0)
    lines = ["x " + "".join(draw.choices("abAB1é É'’+#.,-—\u00a0 ", k=draw.randrange(30))) for _ in range(20_000)]
    corpus = add("\n".join(lines), "a.txt", kind="lines").corpus(Text())
    expected = [words_of(line) for line in lines]
    assert sentences(corpus) == expected
    counts = Counter(word for line in expected for word in line)
    assert list(zip(corpus.vocabulary.items, corpus.vocabulary.counts, strict=True)) == counts.most_common()


def test_columns_join_and_words_get_details(add):
    dataset = add("title,body,part\nAdd,two sums,N\n,...,N\nDraw,two angles,G\nDraw two,,G\n")
    corpus = dataset.corpus(Text(columns=("title", "body"), details=("part",)))
    assert sentences(corpus) == [["add", "two", "sums"], ["draw", "two", "angles"], ["draw", "two"]]
    assert corpus.left_out == {"no words": 1}
    parts = dict(zip(corpus.vocabulary.items, corpus.vocabulary.details["part"].to_pylist(), strict=True))
    assert (parts["two"], parts["sums"]) == ("G", "N")


def test_text_without_words(add):
    with pytest.raises(EmbedxError, match="no words"):
        add("... !!!\n???\n", "a.txt").corpus(Text())
