from concurrent.futures import ThreadPoolExecutor

import psutil

import embedx
from embedx.corpus.recipes import Sequences
from embedx.workspace.jobs import Jobs
from tests.helpers import topic_rows, wait_for
from tests.serving import serving
from tests.visiting import visiting


def test_thirty_visitors_share_one_model_while_another_trains_and_the_server_is_killed(write, workspace, add, tmp_path):
    embedx.train(write(topic_rows()), "m", item="exercise", group="homework")
    jobs, recipe = Jobs(workspace), Sequences(item="exercise", group="homework").to_dict()
    arguments = {"dataset": add(topic_rows(5000)).entry.id, "recipe": recipe, "name": "other", "watched": []}
    training = jobs.submit("train", "other", "training", settings={"epochs": 10_000, "threads": 1}, **arguments)

    def explore(_):
        with visiting(port) as open_page:
            return [open_page(name) for name in ("map", "neighbors", "card", "map")]

    with serving(tmp_path) as (port, server), ThreadPoolExecutor(30) as pool:
        for pages in pool.map(explore, range(30)):
            assert "bidi_component" in pages[0][0] and "dataframe" in pages[1][0]
            assert [errors for _, errors in pages] == [[]] * 4
        assert (
            sum(own.path.endswith("vectors.npy") for own in psutil.Process(server.pid).memory_maps(grouped=False)) == 1
        )
    assert jobs.get(training.id).active and len([job for job in jobs.all() if job.task == "map"]) == 1
    jobs.cancel(training)
    wait_for(lambda: all(job.status == "done" for job in jobs.all() if job.task in ("map", "refit")))
