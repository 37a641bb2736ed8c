import io
import zlib
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.preprocessing import MultiLabelBinarizer

import embedx
from embedx.cli import main
from embedx.corpus.recipes import Marking
from embedx.prediction import learners
from embedx.prediction.student import Student
from embedx.prediction.success_task import SuccessTask
from embedx.prediction.tags_task import TagsTask, explain
from embedx.progress import silent
from embedx.workspace.predictors import learn_and_keep, load_predictor
from tests.helpers import answer_rows, pair_rows, question_rows

TAGS = {"text": "title", "tags": "tags"}
PAIRS = {"text": ["question1", "question2"], "label": "is_duplicate"}
SUCCESS = {"item": "exercise", "group": "student", "outcome": "correct", "tags": "skill", "order": "time"}


def frame(rows):
    return pd.read_csv(io.StringIO(rows), dtype=str)


def applied(write, rows):
    return embedx.predict("apply", name="kept", test=write(rows.to_csv(index=False)))[0].to_pandas()


@pytest.mark.parametrize(
    "task, rows, columns, figure, good, chance",
    [
        ("tags", question_rows, TAGS, "Precision at 1", 0.95, 0.3),
        ("pairs", pair_rows, PAIRS, "AUC", 0.95, 0.58),
        ("success", answer_rows, SUCCESS, "AUC", 0.75, 0.54),
    ],
)
def test_it_learns_what_is_there_and_shuffled_labels_score_at_chance(write, task, rows, columns, figure, good, chance):
    def scores(shuffled):
        train, test = (write(rows(seed=seed, shuffled=shuffled)) for seed in (0, 1))
        found = embedx.predict(task, train=train, test=test, **columns)[1]
        return [own[figure] for own in found["methods"].values()]

    real = scores(False)
    assert real[-1] > good and real[-1] > real[0] + 0.05
    assert max(scores(True)) < chance


def test_no_outcome_reaches_its_own_or_an_earlier_prediction(write):
    embedx.predict("success", train=write(answer_rows()), test=write(answer_rows(5, 1)), name="kept", **SUCCESS)
    rows = frame(answer_rows(20, 1))
    before, times = applied(write, rows).probability, rows.time.astype(int)
    for cut, later in ((0, "1"), (15, "0"), (15, ""), (39, "0.4"), (30, "6")):
        after = applied(write, rows.assign(correct=rows.correct.where(times < cut, later))).probability
        assert (after == before)[times <= cut].all() and (cut == 39 or (after != before)[times > cut].mean() > 0.5)
    assert (applied(write, rows[times < 20]).probability == before[times < 20].to_numpy()).all()
    assert (applied(write, rows[::-1]).probability == before[::-1].to_numpy()).all()


def test_answers_of_one_moment_do_not_see_each_other(write):
    def in_fours(rows):
        return frame(rows).assign(time=lambda own: own.time.astype(int) // 4)

    train, rows = write(in_fours(answer_rows()).to_csv(index=False)), in_fours(answer_rows(20, 1))
    rows = rows.drop_duplicates(["student", "exercise", "time"]).reset_index(drop=True)
    scores = embedx.predict("success", train=train, test=write(rows.to_csv(index=False)), name="kept", **SUCCESS)[1]
    assert any("had the same “time”" in note for note in scores["notes"])
    before = applied(write, rows).probability
    after = applied(write, rows.assign(correct=rows.correct.where(rows.time != 5, "0.3"))).probability
    assert (after == before)[rows.time <= 5].all() and (after != before)[rows.time == 6].mean() > 0.5
    timeless = rows.assign(time=0)  # then the rows' order is all there is
    assert applied(write, timeless).probability.equals(applied(write, rows.assign(time=rows.index)).probability)


def test_an_attempt_on_two_rows_does_not_give_itself_away(write):
    def doubled(seed):
        rows = frame(answer_rows(seed=seed, shuffled=True))
        return write(pd.concat([rows, rows.assign(skill="other")]).sort_index(kind="stable").to_csv(index=False))

    table, scores = embedx.predict("success", train=doubled(0), test=doubled(1), **SUCCESS)
    chances = table["probability"].to_numpy()
    assert (chances[::2] == chances[1::2]).all() and scores["methods"]["embedx, with the embeddings"]["AUC"] < 0.54


def test_a_gradebooks_full_marks_come_from_training(write):
    marks = np.random.default_rng(0).integers(11, size=(30, 3))
    train = write("name,Quiz 1,Quiz 2,Quiz 3\n" + "".join(f"s{i},{a},{b},{c}\n" for i, (a, b, c) in enumerate(marks)))
    roles = {"item": "exercise", "group": "name", "outcome": "result", "gradebook": True, "threads": 1}
    tests = (write(f"name,Quiz 1,Quiz 2,Quiz 3\nAnn,4,8,9\nBob,{mark},10,8\n") for mark in (4, 10))
    first, second = (embedx.predict("success", train=train, test=test, **roles)[0]["probability"][:3] for test in tests)
    assert first == second


def test_sums_with_other_signs_are_other_questions(write):
    table = embedx.predict("alike", text="q", test=write("q,n\nWhat is 2+2?,1\nWhat is 2-2?,2\nwhat is 2 + 2,3\n"))[0]
    assert [(row["second row"], row["similarity"] == 1) for row in table.to_pylist()] == [(3, True), (2, False)]


def test_pairs_ignore_their_order_and_how_often_a_question_occurs(write):
    embedx.predict("pairs", train=write(pair_rows(2000)), test=write(pair_rows(5, 1)), name="kept", **PAIRS)
    rows = frame(pair_rows(100, 1)).drop(columns="is_duplicate")
    before = applied(write, rows).probability
    assert np.allclose(applied(write, rows.set_axis(["question2", "question1"], axis=1)).probability, before, atol=1e-6)
    crowd = pd.concat([rows, rows.assign(question1=rows.question1[0])])
    assert np.allclose(applied(write, crowd).probability[:100], before, atol=1e-6)


def test_tag_figures_equal_scikit_learns(write, tmp_path):
    test = question_rows(seed=1, shuffled=True) + "never seen,new\n"
    table, scores = embedx.predict("tags", train=write(question_rows()), test=write(test), fasttext=True, **TAGS)
    real, made = ([cell.split() for cell in table[name].to_pylist()] for name in ("tags", "predicted_tags"))
    real, made = map(MultiLabelBinarizer().fit(real + made).transform, (real, made))
    ours = scores["methods"]["embedx, with the embedding"]
    assert [ours[name] for name in ("Precision", "Recall", "Micro F1", "Macro F1", "Hamming loss")] == pytest.approx(
        [
            *metrics.precision_recall_fscore_support(real, made, average="micro")[:3],
            metrics.f1_score(real, made, average="macro"),
            metrics.hamming_loss(real, made),
        ]
    )
    assert "fastText's classifier" in scores["methods"]


def test_probability_figures_equal_scikit_learns(write):
    table, scores = embedx.predict("success", train=write(answer_rows()), test=write(answer_rows(20, 1)), **SUCCESS)
    truth, chances = np.array(table["correct"]) == "1", table["probability"].to_numpy()
    expected = [
        metrics.accuracy_score(truth, chances >= 0.5),
        metrics.log_loss(truth, chances),
        metrics.roc_auc_score(truth, chances),
    ]
    assert list(scores["methods"]["embedx, with the embeddings"].values()) == pytest.approx(expected, abs=1e-5)


def test_kept_trees_predict_as_scikit_learns_do():
    random = np.random.default_rng(0)
    rows = np.where(random.random((500, 4)) < 0.1, np.nan, random.normal(size=(500, 4))).astype(np.float32)
    fitted = HistGradientBoostingClassifier(max_iter=20).fit(rows, np.isnan(rows[:, 0]) | (rows[:, 1] > rows[:, 2]))
    assert learners.classify(learners._forest(fitted), rows) == pytest.approx(fitted.predict_proba(rows)[:, 1])


def test_duplicates_never_straddle_the_split(add):
    rows = question_rows(150, shuffled=True)
    tripled = (
        rows
        + rows.partition("\n")[2]
        + "".join(f"<p>{line.upper().replace(',T', '</p>,t').replace(' T', ' t')}\n" for line in rows.splitlines()[1:])
    )
    scores = load_predictor(learn_and_keep(add(tripled), TagsTask(("title",), "tags"), None, "p", silent)).scores
    assert scores["scored"] == 90 and scores["methods"]["embedx, with the embedding"]["Precision at 1"] < 0.5


def test_suggestions_name_the_words_behind_them(add):
    predictor = load_predictor(learn_and_keep(add(question_rows()), TagsTask(("title",), "tags"), None, "p", silent))
    best = explain(predictor.state, ["any1 ccc4 any2 any3"])[0]
    assert (best.tag, best.because[0]) == ("t2", "ccc4")


def test_a_student_is_pointed_to_what_they_missed(add):
    own = "".join(
        f"weak,e{item},k{item // 10},{t},{int(item < 20)}\n" for t, item in enumerate([*range(0, 24, 2), 21, 23])
    )
    by_skill = frame(answer_rows()).sort_values(["student", "skill"]).assign(time=range(3200)).to_csv(index=False)
    dataset, task = add(by_skill + own), SuccessTask("exercise", "student", Marking("correct"), "skill", "time")
    predictor = load_predictor(learn_and_keep(dataset, task, None, "p", silent))
    with dataset.rows() as rows:
        student = Student(task, predictor.state, task.read(rows, predictor.state, silent), "weak")
    assert (student.strengths()[-1]["name"], student.strengths()[-1]["correct"]) == ("k2", 0)
    assert Counter(review.item[:2] for review in student.to_review(5)).most_common(1)[0][0] == "e2"
    assert student.chances(["e9"])[0] > student.chances(["e29"])[0]


def test_the_command_keeps_rows_as_typed_and_needs_no_answers(write, tmp_path):
    test, out = 'id,title\n007,"aaa1, ""aaa2"""\n008,\nNA,hhh3 hhh4\n', tmp_path / "out.csv"
    flags = ["--text", "title", "--tags", "tags", "--out", str(out), "--seed", "2", "--threads", "1"]
    assert main(["predict", "tags", "--train", str(write(question_rows())), "--test", str(write(test)), *flags]) == 0
    lines = out.read_text().splitlines()
    assert [line.rpartition(",")[0] for line in lines] == test.splitlines()
    assert [lines[i].rpartition(",")[2].split()[0] for i in (0, 1, 3)] == ["predicted_tags", "t0", "t7"]


@pytest.mark.parametrize(
    "test",
    [
        'title\naaa1 aaa2\n""\nbbb1 bbb2\n\n',
        "title,n\naaa1 aaa2,x\n,\nbbb1 bbb2,y\n",
        ",title\n0,aaa1 aaa2\n1,\n2,bbb1 bbb2\n",
        "title\naaa1; aaa2\nany1; any2\nbbb1; bbb2\n",
        "title,2019,2020\naaa1 aaa2,0,0\n,1,1\nbbb1 bbb2,2,2\n",
        "Id,Score,Answers,Views,title\n1,0,0,0,aaa1 aaa2\n2,1,1,1,\n3,2,2,2,bbb1 bbb2\n",
    ],
)
def test_predictions_line_up_with_the_test_file(write, test):
    table = embedx.predict("tags", train=write(question_rows(100)), test=write(test), threads=1, **TAGS)[0]
    assert len(table) == 3 and [cell.split()[0] for cell in table["predicted_tags"].to_pylist()[::2]] == ["t0", "t1"]


def test_text_without_spaces_is_read_by_its_characters(write):
    def in_han(rows):
        table = frame(rows)
        titles = ("".join(chr(0x4E00 + zlib.crc32(w.encode()) % 9000) for w in own.split()) for own in table.title)
        return write(table.assign(title=list(titles)).to_csv(index=False))

    scores = embedx.predict("tags", train=in_han(question_rows()), test=in_han(question_rows(seed=1)), **TAGS)[1]
    assert scores["methods"]["embedx, with the embedding"]["Precision at 1"] > 0.9


def test_the_training_file_settles_the_order_of_day_and_month(write):
    rows = frame(answer_rows(20)).assign(
        time=lambda own: [f"{t // 20 + 1}/{t % 20 + 1}/2026" for t in map(int, own.time)]
    )
    test = "student,exercise,skill,time,correct\nnew,e1,k0,{},1\nnew,e2,k0,{},1\n"
    embedx.predict(
        "success",
        train=write(rows.to_csv(index=False)),
        test=write(test.format(*rows.time[:2])),
        name="kept",
        **SUCCESS,
    )
    short, iso = (
        applied(write, frame(test.format(*days))) for days in (("2/1/2026", "1/2/2026"), ("2026-02-01", "2026-01-02"))
    )
    assert short.probability.equals(iso.probability)


def test_alike_rows_without_labels(write):
    rows = frame(pair_rows(300)).question1.tolist()
    table = embedx.predict(
        "alike",
        text="q",
        test=write("\n".join(["q", *rows, rows[7].upper(), rows[9] + " w1"])),
        kind="table",
        header=True,
    )[0]
    assert [(row["first row"], row["second row"]) for row in table.to_pylist()[:2]] == [(8, 301), (10, 302)]
    assert table["similarity"].to_pylist()[2] < 0.5


@pytest.mark.parametrize(
    "task, rows, columns, message",
    [
        ("tags", "title,tags\na,x\nb,y\n", TAGS, "at least 5 different texts"),
        ("tags", "title,tags\n" + "".join(f"w{i},x\n" for i in range(9)), TAGS, "two different tags"),
        ("pairs", pair_rows(20) + "a,b,maybe\n", PAIRS, "holds “maybe”"),
        ("success", answer_rows(6) + "s,e1,k0,1,late\n", SUCCESS, "“late”"),
        ("success", answer_rows(6) + "s,e1,k0,1,9\n", SUCCESS, "“9”"),
    ],
)
def test_bad_input_is_explained(write, task, rows, columns, message):
    with pytest.raises(embedx.EmbedxError, match=message):
        embedx.predict(task, train=write(rows), test=write(rows), **columns)


@pytest.mark.parametrize(
    "task, rows, columns",
    [("tags", question_rows, TAGS), ("pairs", pair_rows, PAIRS), ("success", answer_rows, SUCCESS)],
)
def test_a_class_sized_file_works(write, task, rows, columns):
    table = embedx.predict(task, train=write(rows(6)), test=write(rows(1, 1)), kind="table", **columns)[0]
    assert table.columns[-1].null_count == 0
