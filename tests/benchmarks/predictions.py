"""`embedx predict` with default settings, scored here from its output: python -m tests.benchmarks.predictions DATA"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score

from tests.benchmarks.timing import machine, measure


def predict(folder, task, train, test, flags):
    files = ["--train", train, "--test", test, "--out", folder / "out.csv"]
    cost = measure("-m", "embedx", "predict", task, *files, *flags.split(), EMBEDX_HOME=folder / "home")
    return pd.read_csv(folder / "out.csv", keep_default_na=False), f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB"


def tag_scores(rows):
    pairs = list(zip(rows.tags.str.split(), rows.predicted_tags.str.split(), strict=True))
    f1 = 2 * sum(len({*real} & {*made}) for real, made in pairs) / sum(len(real) + len(made) for real, made in pairs)
    return f"precision at 1 {np.mean([made[0] in real for real, made in pairs]):.3f}, micro F1 {f1:.3f}"


def tags(folder, name, parts, columns):
    paths = [folder / "train.csv", folder / "test.csv"]
    for part, path in zip(parts, paths, strict=True):
        part.to_csv(path, index=False)
    rows, cost = predict(folder, "tags", *paths, "--tags tags" + "".join(f" --text {column}" for column in columns))
    print(f"{name}: {tag_scores(rows)}; {cost}", flush=True)
    if "--no-peer" not in sys.argv:
        peer = measure(Path(__file__).with_name("predictions_peer.py"), *paths, folder / "peer.csv", *columns)
        print(f"  the SVM: {tag_scores(pd.read_csv(folder / 'peer.csv'))}; {peer.seconds:.1f} s", flush=True)


def titles(path):
    lines = pd.Series(path.read_text("utf-8").splitlines())
    return pd.DataFrame(
        {
            "text": lines.str.replace(r"__label__\S+\s*", "", regex=True),
            "tags": lines.str.findall(r"__label__(\S+)").str.join(" "),
        }
    )


if __name__ == "__main__":
    data = Path(sys.argv[1])
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        folder, questions = Path(scratch), pd.read_csv(data / "tags" / "cooking.csv.gz").sample(frac=1, random_state=0)
        short = [titles(data / "tags" / f"cooking_titles_{part}.txt") for part in ("train", "test")]
        for part, own in zip(("train", "test"), short, strict=True):
            own[:200].to_csv(folder / f"{part}.csv", index=False)
        predict(folder, "tags", folder / "train.csv", folder / "test.csv", "--text text --tags tags")  # compiles
        tags(folder, "cooking titles", short, ["text"])
        tags(
            folder,
            "cooking",
            [questions[: len(questions) * 4 // 5], questions[len(questions) * 4 // 5 :]],
            ["title", "content"],
        )
        files = [data / "pairs" / f"quora_{part}.csv" for part in ("train", "test")]
        rows, cost = predict(folder, "pairs", *files, "--text question1 --text question2 --label is_duplicate")
        accuracy, loss = (
            accuracy_score(rows.is_duplicate, rows.probability >= 0.5),
            log_loss(rows.is_duplicate, rows.probability),
        )
        print(f"quora: accuracy {accuracy:.3f}, log loss {loss:.3f}; {cost}", flush=True)
        for name in ("assistments09", "statics"):
            files = [data / "students" / f"{name}_{part}.csv" for part in ("train", "test")]
            rows, cost = predict(
                folder, "success", *files, "--item item_id --group user_id --outcome correct --tags skill_id"
            )
            print(f"{name}: AUC {roc_auc_score(rows.correct, rows.probability):.4f}; {cost}", flush=True)
