import numpy as np
import pytest

import embedx
from embedx.errors import EmbedxError
from embedx.training.settings import ENGINE_LOSSES, ENGINES
from tests.helpers import INPUTS, agreement, detail_agreement, topic_rows, topic_text

HOMEWORK = {"item": "exercise", "group": "homework"}
every_engine = pytest.mark.parametrize("engine", ENGINES)


@every_engine
@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize("unordered", [False, True])
def test_topics_are_found_only_where_they_exist(write, engine, model, unordered):
    settings = HOMEWORK | {"engine": engine, "model": model, "unordered": unordered, "details": "part"}
    real = embedx.train(write(topic_rows()), "real", **settings)
    control = embedx.train(write(topic_rows(shuffled=True)), "control", **settings)
    assert detail_agreement(real) > 0.95 and detail_agreement(control) < 0.35


@pytest.mark.parametrize(("engine", "loss"), [(e, loss) for e, losses in ENGINE_LOSSES.items() for loss in losses])
def test_every_loss_learns(write, engine, loss):
    assert detail_agreement(embedx.train(write(topic_rows()), "m", **HOMEWORK, engine=engine, loss=loss)) > 0.9


@every_engine
@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_subwords_place_an_unseen_word(write, engine, model):
    trained = embedx.train(write(topic_text(), "a.txt"), "m", engine=engine, model=model, subwords=True)
    assert {n.item for n in trained.neighbors("hammers", 3)} <= {
        "hammer",
        "wrench",
        "pliers",
        "chisel",
        "drill",
        "ladder",
        "한국어",
    }


@every_engine
def test_the_end_of_a_very_long_sentence_is_trained(write, engine):
    filler = "".join(f"h,f{i % 50},filler\n" for i in range(12_000))
    ending = "".join(
        f"h,{row.split(',')[1]},{row.split(',')[3]}\n" for row in topic_rows(100, length=30).splitlines()[1:]
    )
    model = embedx.train(write("homework,exercise,part\n" + filler + ending), "m", **HOMEWORK, engine=engine, epochs=10)
    rows = [i for i, item in enumerate(model.items) if item.startswith("e")]
    assert agreement(model.unit_vectors[rows], np.array(model.vocabulary.details["part"].to_pylist())[rows]) > 0.9


@every_engine
@pytest.mark.parametrize("more", [{"unordered": True}, {"model": "cbow", "subwords": True, "window": 20}])
def test_one_thread_and_a_seed_repeat(write, engine, more):
    path, settings = write(topic_rows()), HOMEWORK | {"engine": engine, "threads": 1, "epochs": 3} | more
    first, again, other = (embedx.train(path, f"m{i}", **settings, seed=s).vectors for i, s in enumerate([1, 1, 2]))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@every_engine
def test_every_id_is_kept_as_typed(write, engine):
    content = (INPUTS / "markup_labels.csv").read_text() + "h3,</s>\nh3,__label__a\nh3,a b\nh3,a_b\n"
    model = embedx.train(write(content), "m", **HOMEWORK, engine=engine)
    assert len(model) == 10 and model.vocabulary.uncertain.all()
    assert len(np.unique(model.vectors, axis=0)) == 10 and "$x^2$ and $y$" in model.items


@every_engine
def test_raising_from_progress_cancels(write, workspace, engine):
    def cancel(step):
        if step.label == "Training":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embedx.train(write(topic_rows(3000)), "m", **HOMEWORK, engine=engine, epochs=10_000, dim=500, progress=cancel)
    assert workspace.models.entries() == [] and not any((workspace.home / "staging").iterdir())


def test_a_minimum_count_that_removes_everything(write):
    with pytest.raises(EmbedxError, match=r"minimum count of 5 removes everything.*Lower the minimum count to 1"):
        embedx.train(write("a b c", "a.txt"), "m", min_count=5)
    assert len(embedx.train(write("a b c", "a.txt"), "m")) == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"dim": 0}, "from 1 to 2,000"),
        ({"epochs": 1.5}, "whole number"),
        ({"lr": float("nan")}, "Learning rate"),
        ({"model": "glove"}, "“skipgram” or “cbow”"),
        ({"size": 5}, "no setting"),
        ({"min_n": 7}, "exceeds the longest"),
        ({"engine": "gensim", "loss": "softmax"}, "Use the engine fasttext"),
    ],
)
def test_wrong_settings(write, settings, message):
    with pytest.raises(EmbedxError, match=message):
        embedx.train(write("a b c", "a.txt"), "m", **settings)


@every_engine
def test_unseen_combinations_of_tags(write, engine):
    rows = [
        f"{row},t{int(row.split(',')[1][1:]) // 10} s{row.split(',')[1][-1]}" for row in topic_rows().splitlines()[1:]
    ]
    embedx.train(
        write("homework,exercise,name,part,tags\n" + "\n".join(rows)), "m", **HOMEWORK, tags="tags", engine=engine
    )
    model = embedx.load("m")
    assert {int(n.item[1:]) // 10 for n in model.neighbors("tags t4, s1, s2", 5)} == {4}
    assert model.vector("tags t4, s1") == pytest.approx((model.compose(["t4"]) + model.compose(["s1"])) / 2, abs=1e-6)
    assert {int(n.item[1:]) // 10 for n in model.neighbors("e12 - tag t1 + tag t3", 3)} == {3}
    with pytest.raises(EmbedxError, match="no “tag t9”"):
        model.neighbors("tags t4, t9")
