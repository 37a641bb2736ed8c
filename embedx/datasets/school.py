"""A simulated school: teachers set homework, and students answer it. Only behaviour is simulated, never vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from embedx.datasets.curriculum import ACTIONS, CHAPTERS, WORDINGS
from embedx.progress import Progress, Step, silent

STUDENTS, HOMEWORKS, EXERCISES_EACH, VARIANTS = 24, 36, 8, 4
_GRADES = list(CHAPTERS)
_PER_GRADE = 6
_FIRST_DAY = np.datetime64("2025-09-01T16:00:00")


@dataclass(frozen=True)
class _Catalog:
    table: pa.Table
    chapter: np.ndarray  # position in the seven-year curriculum
    action: np.ndarray
    part: np.ndarray
    difficulty: np.ndarray
    appeal: np.ndarray  # how much teachers like to set it


def simulate_school(folder: Path, answers: int = 400_000, seed: int = 1, progress: Progress = silent) -> list[Path]:
    """Write the answers, the exercises and the homework sets as CSV. One class gives about 6,000 answers."""
    random = np.random.default_rng(seed)
    catalog = _catalog(random)
    paths = [folder / f"simulated_{name}.csv" for name in ("answers", "exercises", "homework")]
    pyarrow.csv.write_csv(catalog.table, paths[1])
    written = 0
    with paths[0].open("wb") as answer_file, paths[2].open("wb") as homework_file:
        for answered, assigned in _classes(catalog, random):
            options = pyarrow.csv.WriteOptions(include_header=not written, quoting_style="none")
            pyarrow.csv.write_csv(answered[: answers - written], answer_file, options)
            pyarrow.csv.write_csv(assigned, homework_file, options)
            written += len(answered)
            if written >= answers:
                break
            progress(Step("Simulating a school", written / answers))
    return paths


def _catalog(random: np.random.Generator) -> _Catalog:
    chapters = [(grade, chapter.split(": ")) for grade, listed in CHAPTERS.items() for chapter in listed.split(", ")]
    rows, traits = [], []
    for position, (grade, (part, topic)) in enumerate(chapters):
        for action in ACTIONS[part]:
            for variant in range(VARIANTS):
                a, b = random.integers(3, 10, 2)
                rows.append(
                    {
                        "name": f"{action}: {topic}" + (f" {variant + 1}" if variant else ""),
                        "grade": grade,
                        "part": part,
                        "chapter": topic,
                        "tags": "|".join([action.lower(), topic] + ["word problem"] * (variant == VARIANTS - 1)),
                        "wording": WORDINGS[action].format(topic=topic, a=a, b=b),
                    }
                )
                traits.append((position, list(WORDINGS).index(action), list(ACTIONS).index(part), variant))
    ids = pa.array([f"E{number}" for number in random.permutation(len(rows)) + 1000])  # an ID gives nothing away
    chapter, action_of, part_of, variants = np.array(traits).T
    difficulty = 0.3 * variants + random.normal(0, 0.6, len(rows))
    table = pa.Table.from_pylist(rows).add_column(0, "exercise", ids)
    return _Catalog(table, chapter, action_of, part_of, difficulty, random.lognormal(0, 0.5, len(rows)))


def _classes(catalog: _Catalog, random: np.random.Generator) -> Iterator[tuple[pa.Table, pa.Table]]:
    number = 0
    while True:
        year = number % len(_GRADES)
        sets = _homework(catalog, year, random)
        homework = np.repeat(number * HOMEWORKS + np.arange(HOMEWORKS) + 1, EXERCISES_EACH)
        assigned = {"homework": homework, "exercise": catalog.table["exercise"].take(sets.ravel())}
        yield _answers(catalog, sets, year, number, random), pa.table(assigned)
        number += 1


def _homework(catalog: _Catalog, year: int, random: np.random.Generator) -> np.ndarray:
    """One teacher's sets for a year: practice on the current chapter, drills of one kind of task, and revision."""
    order = year * _PER_GRADE + np.argsort(np.arange(_PER_GRADE) + random.normal(0, 1.2, _PER_GRADE))
    taught = np.arange(catalog.chapter.max() + 1)
    taught[order] = np.sort(order)
    current = order[np.arange(HOMEWORKS) * _PER_GRADE // HOMEWORKS]
    age = taught[current][:, None] - taught[catalog.chapter]  # chapters since it was taught; negative if still to come
    focus = np.searchsorted(catalog.chapter, current) + random.integers(0, 4 * VARIANTS, HOMEWORKS)
    same_action, same_part = catalog.action == catalog.action[focus, None], catalog.part == catalog.part[focus, None]
    recalled = np.exp(-np.abs(age) / 5) * np.where(age >= 0, 1, 0.03)
    kinds = np.array([(age == 0) * (1 + 2 * same_action), recalled * same_action, recalled * (1 + 4 * same_part)])
    weights = kinds[random.choice(3, HOMEWORKS, p=[0.55, 0.25, 0.2]), np.arange(HOMEWORKS)] * catalog.appeal
    stray = np.exp(-np.abs(age) / 8)
    weights = 0.96 * weights / weights.sum(1, keepdims=True) + 0.04 * stray / stray.sum(1, keepdims=True)
    # The items with the shortest exponential waits are a weighted draw without repeats.
    return np.argsort(random.exponential(size=weights.shape) / weights, axis=1)[:, :EXERCISES_EACH]


def _answers(catalog: _Catalog, sets: np.ndarray, year: int, number: int, random: np.random.Generator) -> pa.Table:
    shape = (STUDENTS, *sets.shape)
    week = np.arange(HOMEWORKS)[:, None]
    ability = random.normal(0, 0.9, (STUDENTS, 1, 1)) + random.gamma(4, 0.2, (STUDENTS, 1, 1)) * week / HOMEWORKS
    taste = random.normal(0, 0.4, (STUDENTS, len(ACTIONS)))[:, catalog.part[sets]]
    years_since = year - catalog.chapter[sets] // _PER_GRADE
    readiness = 0.7 + ability + taste + 0.5 * years_since - catalog.difficulty[sets]
    correct = random.random(shape) < 0.1 + 0.87 / (1 + np.exp(-readiness))  # lucky guesses and careless slips
    handed_in = random.random((STUDENTS, HOMEWORKS, 1)) < random.beta(12, 1.3, (STUDENTS, 1, 1))
    # Students mostly keep the teacher's order, and sometimes swap exercises.
    minutes = 4 * (np.arange(EXERCISES_EACH) + random.normal(0, 0.8, shape))
    seconds = (week * 7 + random.integers(0, 5, (STUDENTS, HOMEWORKS, 1))) * 86_400 + (60 * minutes).astype(int)
    student, homework, slot = np.nonzero(handed_in & (random.random(shape) < 0.97))
    done = np.lexsort((seconds[student, homework, slot], student))
    chosen = student[done], homework[done], slot[done]
    return pa.table(
        {
            "student": number * STUDENTS + chosen[0] + 1,
            "homework": number * HOMEWORKS + chosen[1] + 1,
            "exercise": catalog.table["exercise"].take(sets[chosen[1:]]),
            "time": _FIRST_DAY + seconds[chosen],
            "correct": pa.array(correct[chosen].astype(np.int8), mask=random.random(len(done)) < 0.02),
        }
    )
