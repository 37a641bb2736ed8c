import csv
from dataclasses import replace

import numpy as np
import psutil
import pytest

import embedx
from embedx.cli import main
from embedx.corpus.recipes import Sequences
from embedx.embedding.details import matching_all
from embedx.embedding.traits import Traits
from embedx.maps.clusters import _names
from embedx.maps.offline import map_page
from embedx.maps.settings import MapSettings
from embedx.workspace.atlas import Atlas
from embedx.workspace.jobs import Jobs
from embedx.workspace.warming import is_warm, warm_in_background
from tests.helpers import random_model, topic_rows, topic_text, wait_for


@pytest.fixture
def atlas_of(workspace, write):
    def atlas_of(**simulated):
        model = embedx.train(
            write(topic_rows(**simulated)),
            "m",
            item="exercise",
            group="homework",
            details=["part", "name"],
            replace=True,
        )
        return Atlas(workspace.models.find("m"), model, 1000)

    return atlas_of


def purity(atlas):
    codes, parts = atlas.clusters(MapSettings())[0].codes, atlas.model.details["part"].per_item
    return sum(np.bincount(parts[codes == code]).max() for code in set(codes)) / len(codes)


def test_clusters_are_the_topics_and_take_their_names(atlas_of):
    atlas = atlas_of()
    assert purity(atlas) == 1 and sorted(atlas.clusters(MapSettings())[0].values) == [f"topic {i}" for i in range(6)]
    assert purity(atlas_of(shuffled=True)) < 0.6


def test_clusters_of_words_are_named_by_typical_members(write, tmp_path):
    embedx.train(write(topic_text(), "a.txt"), "words")
    assert main(["project", "words", "--clusters", "--method", "pca", "--out", str(tmp_path / "m.csv")]) == 0
    clusters = {row["item"]: row["cluster"] for row in csv.DictReader((tmp_path / "m.csv").open(encoding="utf-8"))}
    assert clusters["apple"] != clusters["hammer"]
    assert all(clusters[word] == name for name in clusters.values() for word in name.split(", "))


@pytest.mark.parametrize(("levels", "name"), [("aaaaaabbbbbb", "Algebra · upper"), ("bbbbbbaaaaaa", "Algebra + upper")])
def test_a_cluster_name_tells_details_that_go_together_from_those_that_do_not(levels, name):
    parts = ["Algebra"] * 6 + [None] * 6 + ["Geometry"] * 24
    stages = [{"a": "upper", "b": None}[level] for level in levels] + ["lower"] * 24
    model = random_model([f"e{i}" for i in range(36)], part=parts, stage=stages)
    assert _names(model, np.arange(36), np.repeat([0, 1], [12, 24]))[0] == name


def test_one_graph_serves_every_method_and_the_clusters(atlas_of):
    atlas, steps = atlas_of(), []
    for settings in (MapSettings(), MapSettings("umap"), MapSettings("pca", 3), MapSettings()):
        atlas.layout(settings, steps.append)
    atlas.clusters(MapSettings(), steps.append)
    begun = [step.label for step in steps if step.done == 0]
    assert begun.count("Finding each item's neighbors") == begun.count("Arranging the map with t-SNE") == 1


def test_a_damaged_map_is_made_again(atlas_of):
    atlas = atlas_of()
    before = atlas.layout(MapSettings())
    for path in atlas.cache.folder.glob("*.npz"):
        path.write_bytes(path.read_bytes()[:200])
    assert (atlas.layout(MapSettings()).coordinates == before.coordinates).all()


def test_a_selection_is_described_and_mapped_alone(atlas_of):
    atlas = atlas_of()
    rows = np.flatnonzero(matching_all(atlas.model.details, {"part": ["topic 1", "topic 4"]}, 60))
    traits = Traits(atlas.model, atlas.rows).of(rows, 5)
    assert [(t.text, t.inside, t.outside) for t in traits] == [("topic 1", 0.5, 0), ("topic 4", 0.5, 0)]
    alone = Atlas(atlas.entry, atlas.model, 1000, atlas.set_apart(rows))
    scene = alone.scene(alone.layout(MapSettings()), alone.clusters(MapSettings()))
    assert scene.caption.startswith("t-SNE of 20 chosen from 60 items")
    assert all(row["cluster"].startswith(row["part"]) for row in scene.table().to_pylist())


def test_sampling_is_said(atlas_of):
    atlas, steps = atlas_of(), []
    assert len(embedx.project("m", "pca", top=20, progress=steps.append)) == 20
    assert f"20 commonest of {len(atlas.model)} items" in steps[-1].label and "of the variance" in steps[-1].label


def test_a_shared_file_holds_nothing_that_the_filter_hides(atlas_of):
    atlas, settings = atlas_of(), MapSettings("pca")
    scene = atlas.scene(atlas.layout(settings), atlas.clusters(settings))
    scene = replace(scene, shown=np.flatnonzero(atlas.model.details["part"].matching(["topic 2"])))
    page = map_page(scene, atlas.graph(settings), scene.usual_colorings()).decode()
    assert "Task 25" in page and "topic 2" in page
    assert not any(hidden in page for hidden in ("Task 35", "e35", "topic 3"))


def test_a_map_does_not_bring_back_a_deleted_model(atlas_of, workspace):
    atlas = atlas_of()
    workspace.models.delete(atlas.entry)
    with pytest.raises(embedx.EmbedxError, match="was deleted"):
        atlas.layout(MapSettings())
    assert not atlas.entry.folder.exists()


def test_warming_up_waits_for_the_users_jobs(workspace, add):
    dataset, jobs = add(topic_rows()), Jobs(workspace)
    recipe = Sequences(item="exercise", group="homework").to_dict()
    settings = {"epochs": 10_000, "dim": 2000, "negative": 100, "threads": 1}
    training = jobs.submit(
        "train", "t", "training", dataset=dataset.entry.id, recipe=recipe, settings=settings, name="t", watched=[]
    )
    warm_in_background(jobs)
    warming = psutil.Process(jobs.all()[-1].pid)
    wait_for(lambda: warming.nice() > 0 and warming.cpu_percent(1) < 2)
    assert not is_warm(workspace) and jobs.get(training.id).active
    jobs.cancel(training)
    wait_for(lambda: is_warm(workspace), 400)
