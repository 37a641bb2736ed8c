import random

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import embedx
from embedx.corpus.cleaning import LANGUAGES, Cleaning, words_of
from embedx.corpus.recipes import Text
from embedx.errors import EmbedxError, NoSpacesError
from tests.helpers import detail_agreement, sentences, topic_text

TEXT = '<p class="x">The 3 Mice &amp;&nbsp;the studies</p>, if a <b and c> d?'


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (TEXT, {}, "the 3 mice the studies if a b and c d"),
        (TEXT, {"keep_case": True, "numbers": "drop"}, "The Mice the studies if a b and c d"),
        (TEXT, {"keep_punctuation": True}, "the 3 mice & the studies , if a < b and c > d ?"),
        (TEXT, {"drop_stop_words": True, "reduce": "lemma", "numbers": "merge"}, "<number> mouse study b c d"),
        (TEXT, {"drop_stop_words": True, "reduce": "stem"}, "3 mice studi b c d"),
        ("<p>a b</p>", {"keep_html": True}, "p a b p"),
        ("Les élèves mangeaient", {"language": "fr", "drop_stop_words": True, "reduce": "lemma"}, "élève manger"),
        ("Die Häuser und Bäume", {"language": "de", "drop_stop_words": True, "reduce": "stem"}, "haus baum"),
        ("我们学习数学和abc物理", {"characters": True}, "我 们 学 习 数 学 和 abc 物 理"),
        ("我们 学习 数学", {}, "我们 学习 数学"),
    ],
)
def test_cleaning(add, text, options, words):
    assert sentences(add(text, "a.txt").corpus(Text(cleaning=Cleaning(**options)))) == [words.split()]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_stop_words_and_stems(language):
    assert words_of("zzzq", Cleaning(language=language, drop_stop_words=True, reduce="stem")) == ["zzzq"]


def test_text_without_spaces_is_explained(add):
    with pytest.raises(NoSpacesError):
        add("今天我们学习分数的加法。明天我们学习分数的减法。\n" * 3, "a.txt").corpus(Text())


def test_phrases_are_joined_and_found_as_typed(add, write):
    draw, words = random.Random(0), [f"w{i}" for i in range(50)]
    lines = [" ".join([*draw.choices(words, k=6), *["New York"] * (i % 3 == 0), "x"]) + "\nend" for i in range(300)]
    joined = sentences(add("\n".join(lines), "a.txt").corpus(Text(cleaning=Cleaning(phrases=True))))
    assert [" ".join(s).replace("_", " ") for s in joined] == "\n".join(lines).lower().splitlines()
    assert {word for sentence in joined for word in sentence if "_" in word} == {"new_york"}
    model = embedx.train(write("\n".join(lines), "a.txt"), "m", phrases=True)
    assert "new" not in model.items and model.items[model.vocabulary.find("New York")] == "new_york"


def test_a_stemmed_model_takes_whole_words(write):
    model = embedx.train(write(topic_text(), "a.txt"), "m", reduce="stem")
    assert model.neighbors("Cherries") == model.neighbors("cherri")


@pytest.fixture
def questions(write):
    rows = [f"q{i},{line},{'fruit' if i % 2 == 0 else 'tools'}" for i, line in enumerate(topic_text(60).splitlines())]
    return write("id,title,part\nq,...,none\n" + "\n".join(rows))


def test_lsa_at_full_rank_keeps_the_tf_idf_cosines(questions):
    embedx.train(questions, "m", text="title", documents=True)
    model, texts = embedx.load("m"), topic_text(60).splitlines()
    peer = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    assert model.items[:2] == ["q0", "q1"] and model.vocabulary.names[1].startswith(texts[1])
    assert model.vectors @ model.vectors.T == pytest.approx((peer @ peer.T).toarray(), abs=1e-4)
    assert model.neighbors(f"{texts[5].upper()}, please?", 1)[0][:2] == ("q5", pytest.approx(1, abs=1e-5))
    assert "“please”" in model.caveat("hammer please")
    with pytest.raises(EmbedxError, match="none of the words"):
        model.neighbors("zebra crossing")


def test_documents_from_a_word_model(questions, write):
    embedx.train(write(topic_text(), "a.txt"), "words")
    model = embedx.train(questions, "m", text="title", word_model="words")
    assert detail_agreement(model) == 1
    assert {int(n.item[1:]) % 2 for n in model.neighbors("a drill and a ladder")} == {1}
    assert np.isfinite(model.vectors).all()
