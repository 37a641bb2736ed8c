import numpy as np
import pandas as pd
import pytest

import embedx
from embedx.cli import main
from embedx.datasets.school import simulate_school
from embedx.evaluation.agreement import oddities
from embedx.evaluation.ranks import rank_correlation
from embedx.workspace.examples import train_example
from tests.helpers import course_rows, topic_rows


@pytest.mark.parametrize("seed, window", [(1, 5), (2, 5), (3, 3), (4, 15)])
def test_a_course_is_put_in_order_from_its_start(write, seed, window):
    embedx.train(write(course_rows()), "m", item="exercise", group="student", seed=seed, window=window)
    found = embedx.axis("m")
    assert found.score.corr(found.item.astype(int), "spearman") > 0.95 and found.score.between(0, 1).all()


@pytest.mark.parametrize("seed", [1, 2])
def test_a_long_course_that_all_follow_is_put_in_order(write, seed):
    random, course = np.random.default_rng(seed), np.arange(2000)
    done = np.where(random.random((60, 2000)) < 0.005, random.random((60, 2000)) * course, course).astype(
        int
    )  # reviews
    rows = "student,exercise\n" + "".join(f"s{student},{item}\n" for student, own in enumerate(done) for item in own)
    embedx.train(write(rows), "m", item="exercise", group="student", seed=seed, threads=1)
    found = embedx.axis("m")
    assert found.score.corr(found.item.astype(int), "spearman") > 0.99


def test_a_window_of_one_still_shows_the_order_of_a_strict_course(write):
    course = np.argsort(np.arange(200) + np.random.default_rng(0).normal(0, 0.3, (40, 200)))
    rows = "student,exercise\n" + "".join(f"s{student},{item}\n" for student, own in enumerate(course) for item in own)
    embedx.train(write(rows), "m", item="exercise", group="student", window=1, threads=1)
    found = embedx.axis("m")
    assert found.score.corr(found.item.astype(int), "spearman") > 0.95


@pytest.mark.parametrize("window", [2, 5])
@pytest.mark.parametrize(
    "rows", [course_rows(shuffled=True), topic_rows(1000, 12)], ids=["shuffled", "separate topics"]
)
def test_data_without_an_order_is_said_to_have_none(write, tmp_path, capsys, rows, window):
    embedx.train(write(rows), "m", item="exercise", group=rows.partition(",")[0], window=window, threads=1)
    assert main(["axis", "m", "--out", str(tmp_path / "a.csv")]) == 1
    assert "shows no order" in capsys.readouterr().err and not (tmp_path / "a.csv").exists()


def test_levels_set_only_the_direction(tmp_path):
    answers, exercises, _ = simulate_school(tmp_path, 150_000)
    table = pd.read_csv(exercises)
    table.assign(countdown=-table.grade).to_csv(exercises, index=False)
    model = embedx.train(
        answers, "m", item="exercise", group="student", order="time", join=exercises, on="exercise", threads=1
    )
    rising, falling = (embedx.axis("m", level=level).score for level in (None, "countdown"))
    assert rank_correlation(rising.to_numpy(), model.details["grade"].amounts) > 0.9
    assert np.allclose(rising, 1 - falling, atol=1e-6)


def test_the_school_examples_analogy(workspace):
    model = workspace.model(train_example(workspace, "school"))
    asked = model.neighbors("add numbers : subtract numbers :: add durations : ?")
    assert asked == model.analogy("Add: numbers", "Subtract: numbers", "Add: durations")
    assert asked[0].name.startswith("Subtract: durations")


def test_a_misfiled_item_is_up_for_review(write):
    model = embedx.train(
        write(topic_rows().replace("Task 7,topic 0", "Task 7,topic 4")), "m", item="exercise", group="homework"
    )
    [odd] = oddities(model, model.details["part"])
    assert (model.items[odd.row], odd.own, odd.usual) == ("e7", "topic 4", "topic 0")


def test_rank_correlation_equals_scipys():
    from scipy.stats import spearmanr

    first, second = np.random.default_rng(0).integers(9, size=(2, 50)).astype(float)
    assert rank_correlation(first, second) == pytest.approx(spearmanr(first, second)[0])
