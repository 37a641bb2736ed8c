"""Small simulated inputs, and measures, that many tests share."""

import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from embedx.embedding.model import Model
from embedx.embedding.vocabulary import Vocabulary

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"


def topic_rows(groups=300, topics=6, items=10, length=8, seed=0, shuffled=False):
    """CSV in which each homework draws its exercises from one topic; `shuffled` destroys that."""
    random = np.random.default_rng(seed)
    drawn = (random.integers(topics, size=(groups, 1)) * items + random.integers(items, size=(groups, length))).ravel()
    if shuffled:
        random.shuffle(drawn)
    rows = (f"h{i // length},e{item},Task {item},topic {item // items}" for i, item in enumerate(drawn))
    return "homework,exercise,name,part\n" + "\n".join(rows) + "\n"


def topic_text(lines=600, seed=0):
    topics = ["apple banana cherry grape lemon mango café", "hammer wrench pliers chisel drill ladder 한국어"]
    random = np.random.default_rng(seed)
    return "\n".join(" ".join(random.choice(topics[i % 2].split(), 8)) for i in range(lines))


def agreement(points, labels, k=5):
    """The share of each point's k nearest that have its label."""
    labels, squares = np.asarray(labels), (points**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    return float((labels[np.argpartition(distances, k, axis=1)[:, :k]] == labels[:, None]).mean())


def detail_agreement(model, detail="part", k=5, top=None):
    return agreement(model.unit_vectors[:top], model.vocabulary.details[detail][:top].to_pylist(), k)


def random_model(items, dimension=8, label=None, **details):
    counts = np.arange(len(items), 0, -1) + 10
    details = {name: pa.array(values, pa.string()) for name, values in details.items()}
    vectors = np.random.default_rng(0).normal(size=(len(items), dimension)).astype(np.float32)
    return Model(Vocabulary(pa.array(items), counts, counts, details, label), vectors)


def sentences(corpus):
    return [[corpus.vocabulary.items[token] for token in corpus.sentence(i)] for i in range(len(corpus))]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return result


def course_rows(students=80, items=150, seed=0, shuffled=False):
    """CSV in which students work through one course, skipping some and swapping others. An item's ID is its place."""
    random = np.random.default_rng(seed)
    orders = [np.argsort(np.arange(items) + random.normal(0, 3, items)) for _ in range(students)]
    done = np.array(
        [(student, item) for student, order in enumerate(orders) for item in order if random.random() < 0.8]
    )
    if shuffled:
        random.shuffle(done[:, 1])
    return "student,exercise\n" + "".join(f"s{student},{item}\n" for student, item in done)


def as_gensim(model):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(model.dimension)
    vectors.add_vectors(model.items, model.vectors)
    return vectors


def question_rows(rows=400, seed=0, shuffled=False):
    """CSV of questions on one or two of eight topics, whose words give the topics away."""
    random, lines = np.random.default_rng(seed), []
    for _ in range(rows):
        topics = random.choice(8, random.integers(1, 3), replace=False)
        words = [f"{'abcdefgh'[t] * 3}{w}" for t in topics for w in random.choice(12, 3)] + [
            f"any{w}" for w in random.choice(40, 3)
        ]
        lines.append([" ".join(random.permutation(words)), " ".join(f"t{t}" for t in topics)])
    tags = random.permutation([own for _, own in lines]) if shuffled else [own for _, own in lines]
    return "title,tags\n" + "".join(f"{title},{own}\n" for (title, _), own in zip(lines, tags, strict=True))


def pair_rows(rows=400, seed=0, shuffled=False):
    """CSV of pairs, in which duplicates have most of their words in common."""
    random, lines = np.random.default_rng(seed), []
    for same in random.integers(2, size=rows):
        first = random.integers(300, size=8)
        second = np.where(random.random(8) < (0.8 if same else 0.2), first, random.integers(300, size=8))[
            : random.integers(6, 9)
        ]
        lines.append(
            ",".join(
                [
                    *(" ".join(f"w{w}" for w in own) for own in (first, second)),
                    str(random.integers(2) if shuffled else same),
                ]
            )
        )
    return "question1,question2,is_duplicate\n" + "\n".join(lines) + "\n"


def answer_rows(students=80, seed=0, shuffled=False):
    """CSV of answers to 30 exercises in three skills, by students who differ in each skill."""
    random = np.random.default_rng(seed)
    talent, items = random.normal(0, 1.5, (students, 3)), random.integers(30, size=(students, 40))
    right = random.logistic(size=items.shape) < np.take_along_axis(talent, items // 10, 1) + items % 10 / 3 - 1
    right = random.permutation(right.ravel()).reshape(right.shape) if shuffled else right
    lines = (
        f"pupil{seed}-{s},e{items[s, t]},k{items[s, t] // 10},{t},{int(right[s, t])}\n"
        for t in range(40)
        for s in range(students)
    )
    return "student,exercise,skill,time,correct\n" + "".join(lines)
