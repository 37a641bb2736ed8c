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
