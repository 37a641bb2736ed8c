from dataclasses import asdict

import psutil
import pytest

from embedx.corpus.recipes import Sequences
from embedx.training.settings import ENGINES, Settings
from embedx.workspace.jobs import Jobs
from tests.helpers import topic_rows, wait_for

ENDLESS = {"epochs": 10_000, "dim": 500, "threads": 1}


@pytest.fixture
def jobs(workspace):
    return Jobs(workspace)


@pytest.fixture
def submit(jobs, add):
    dataset, recipe = add(topic_rows(3000)).entry.id, Sequences(item="exercise", group="homework").to_dict()

    def submit(name, **settings):
        settings = asdict(Settings(**settings))
        return jobs.submit(
            "train", name, "training", dataset=dataset, recipe=recipe, settings=settings, name=name, watched=["e1"]
        )

    return submit


def ended(jobs, job):
    wait_for(lambda: not jobs.get(job.id).active)
    return jobs.get(job.id)


def test_jobs_take_turns_and_cancel(jobs, submit, workspace):
    first, second = submit("first", **ENDLESS), submit("second")
    assert submit("first", **ENDLESS).id == first.id
    wait_for(lambda: jobs.get(first.id).left)
    assert jobs.get(second.id).status == "waiting"
    jobs.cancel(first)
    assert ended(jobs, first).status == "cancelled"
    assert [ended(jobs, second).model] == [entry.id for entry in workspace.models.entries()]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_killed_worker_harms_nothing(jobs, submit, workspace, engine):
    def stored():
        return {path: path.read_bytes() for path in workspace.home.glob("[dm]*/**/*.*") if path.is_file()}

    ended(jobs, submit("kept"))
    before, job = stored(), submit("doomed", engine=engine, **ENDLESS)
    wait_for(lambda: jobs.get(job.id).label == "Training")
    worker = psutil.Process(job.pid)
    helpers = worker.children()
    worker.kill()
    assert "stopped before it finished" in ended(jobs, job).message
    wait_for(lambda: all(not helper.is_running() or helper.status() == "zombie" for helper in helpers))
    wait_for(lambda: workspace.sweep() or not any((workspace.home / "staging").iterdir()))
    assert stored() == before


def test_a_users_mistake_comes_back_as_its_message(jobs, submit):
    assert "removes everything" in ended(jobs, submit("m", min_count=10**6)).message
