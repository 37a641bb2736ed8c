"""The figures by which predictions are judged, and what each means."""

from typing import Any

import numpy as np

from embedx.evaluation.ranks import ranks

MEANINGS = {
    "Precision at 1": (
        "How often the first suggestion is one of the row's tags. At 3 and 5: the share of the first 3 or 5."
    ),
    "Precision": "Of the tags that were suggested, the share that were right.",
    "Recall": "Of the rows' real tags, the share that were suggested.",
    "Micro F1": "Precision and recall in one number, in which common tags count most.",
    "Macro F1": "The same for each tag, averaged, so that rare tags count as much as common ones.",
    "Hamming loss": (
        "Of all the yes-or-no decisions, one for each row and tag, the share that were wrong. Lower is better."
    ),
    "Accuracy": "How often the likelier of the two answers was the right one.",
    "Log loss": "How surprised it was by the right answers; being sure and wrong costs most. Lower is better.",
    "AUC": "How often a yes gets a higher probability than a no. 0.5 is chance, and 1 is perfect.",
}


def losses(chances: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return -np.log(np.clip(np.where(truth, chances, 1 - chances), 1e-6, 1))


def auc(chances: np.ndarray, truth: np.ndarray) -> float | None:
    if truth.all() or not truth.any():
        return None
    places = ranks(chances) * (len(truth) - 1)
    return float((places[truth].mean() - (truth.sum() - 1) / 2) / (~truth).sum())


def yes_or_no(
    chances: dict[str, np.ndarray], truth: np.ndarray, groups: np.ndarray, titles: dict[str, str]
) -> dict[str, Any]:
    """The scores of methods that give probabilities, among which are "without" and "with" the embedding."""
    methods = {
        titles[name]: {
            "Accuracy": float(np.mean((own >= 0.5) == truth)),
            "Log loss": float(losses(own, truth).mean()),
            "AUC": auc(own, truth),
        }
        for name, own in chances.items()
    }
    bins = np.minimum(chances["with"] * 10, 9).astype(int)
    calibration = [
        {
            "predicted": float(chances["with"][bins == i].mean()),
            "happened": float(truth[bins == i].mean()),
            "rows": int((bins == i).sum()),
        }
        for i in np.unique(bins)
    ]
    better = losses(chances["without"], truth) - losses(chances["with"], truth)
    return {"methods": methods, "calibration": calibration, "gain": gain(better, groups, "log loss")}


def gain(better: np.ndarray, groups: np.ndarray, figure: str) -> str:
    """From how much better each row did with the embedding. The interval allows for rows of one group being alike."""
    mean = better.mean()
    reach = 1.96 * np.sqrt((np.bincount(groups, better - mean) ** 2).sum()) / len(better)
    change = f"by {abs(mean):.4f}, give or take {reach:.4f}"
    if abs(mean) <= reach or len(np.unique(groups)) < 5:
        return f"The embedding adds nothing here that can be told from luck: it moves the {figure} {change}."
    return f"The embedding {'improves' if mean > 0 else 'worsens'} the {figure} {change}."


def suggested(chances: np.ndarray, threshold: float) -> np.ndarray:
    """For proposals with the likeliest first. That one is always suggested."""
    return (chances >= threshold) | (np.arange(chances.shape[1]) == 0)


def per_tag(tags: np.ndarray, chosen: np.ndarray, hits: np.ndarray, uses: np.ndarray) -> dict[str, np.ndarray]:
    """`uses` is how many of these rows have each tag."""
    made, right = (np.bincount(tags[mask], minlength=len(uses)) for mask in (chosen, chosen & hits))
    figures = {
        "Precision": right / np.maximum(made, 1),
        "Recall": right / np.maximum(uses, 1),
        "F1": 2 * right / np.maximum(made + uses, 1),
    }
    return {"Rows": uses, "Suggested": made, "Right": right} | figures


def tag_figures(
    tags: np.ndarray, chances: np.ndarray, hits: np.ndarray, uses: np.ndarray, threshold: float
) -> dict[str, float]:
    each = per_tag(tags, suggested(chances, threshold), hits, uses)
    made, right, real = (int(each[name].sum()) for name in ("Suggested", "Right", "Rows"))
    return {f"Precision at {k}": float(hits[:, :k].sum() / k / len(hits)) for k in (1, 3, 5)} | {
        "Precision": right / made,
        "Recall": right / max(real, 1),
        "Micro F1": 2 * right / (made + real),
        "Macro F1": float(each["F1"][each["Rows"] + each["Suggested"] > 0].mean()),
        "Hamming loss": (made + real - 2 * right) / len(hits) / len(uses),
    }
