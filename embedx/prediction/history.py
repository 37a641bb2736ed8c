"""What a student's earlier answers say. A row's features are written before any score of its moment is read."""

import numpy as np

from embedx.prediction.kernels import compiled

_RATES = (0.5, 0.25, 0.1, 0.03)
HISTORY = 16 + 3 * len(_RATES) + 6
SIMILAR = 7
_LOOKED_BACK = 120


@compiled
def _just_past(first: int, row: int, alongside: np.ndarray) -> range:
    """If this row begins a moment, the rows of the student's moment before it; otherwise none."""
    return range(row if row == first or alongside[row] else row - 1 - alongside[row - 1], row)


@compiled
def follow(
    starts: np.ndarray,
    alongside: np.ndarray,
    items: np.ndarray,
    scores: np.ndarray,
    expected: np.ndarray,
    tag_starts: np.ndarray,
    tags: np.ndarray,
) -> np.ndarray:
    """Student `s` has the rows `starts[s]:starts[s + 1]`. A score is NaN if unanswered; `expected` is the item's ease.

    A surprise is a score less what was expected. Row `r` has the tags `tags[tag_starts[r]:tag_starts[r + 1]]`.
    """
    found = np.full((len(items), HISTORY), np.nan, np.float32)
    by_item, by_tag = np.zeros((items.max() + 1, 4)), np.zeros((tags.max() + 1, 8))
    for student in range(len(starts) - 1):
        first, end = starts[student], starts[student + 1]
        answers = marks = surprises = level = streak = 0.0
        recent, last = np.zeros((2, len(_RATES))), -1
        for row in range(first, end):
            for past in _just_past(first, row, alongside):
                score, own, item = scores[past], tags[tag_starts[past] : tag_starts[past + 1]], by_item[items[past]]
                if np.isnan(score):
                    continue
                surprise, miss = score - expected[past], score - 1 / (1 + np.exp(-found[past, 5]))
                answers, marks, surprises, last = answers + 1, marks + score, surprises + surprise, past
                level += miss * (0.04 + 0.7 / (1 + 0.15 * answers))
                streak = max(streak, 0) + 1 if score >= 0.5 else min(streak, 0) - 1
                item[0], item[1], item[2], item[3] = item[0] + 1, item[1] + score, score, answers
                for i in range(len(_RATES)):
                    recent[0, i] += _RATES[i] * (score - 0.65 - recent[0, i])
                    recent[1, i] += _RATES[i] * (surprise - recent[1, i])
                for tag in own:
                    tally = by_tag[tag]
                    tally[0], tally[1], tally[2] = tally[0] + 1, tally[1] + score, tally[2] + surprise
                    tally[3] += miss * (0.15 + 0.6 / (1 + 0.3 * tally[0]))
                    tally[4] += 0.3 * (surprise - tally[4])
                    tally[5], tally[6], tally[7] = score, answers, tally[7] + 1 if score >= 0.5 else 0
            out, own, item = found[row], tags[tag_starts[row] : tag_starts[row + 1]], by_item[items[row]]
            tagged = np.zeros(8)
            for tag in own:
                tagged += by_tag[tag] / len(own)
            odds = np.log(expected[row] / (1 - expected[row]))
            out[0], out[1], out[2], out[3] = answers, (marks + 1.3) / (answers + 2), surprises / (answers + 4), level
            out[4], out[5], out[6] = streak, odds + level + tagged[3], item[0]
            out[7], out[8], out[9], out[10] = tagged[0], tagged[1], tagged[0] - tagged[1], tagged[2] / (tagged[0] + 2)
            out[11], out[12], out[13] = tagged[3], tagged[4], tagged[7]
            if tagged[0]:
                out[14], out[15] = tagged[5], answers - tagged[6]
            if item[0]:
                out[16], out[17], out[18] = item[1] / item[0], item[2], answers - item[3]
            if last >= 0:
                out[19], out[20], out[21] = scores[last], scores[last] - expected[last], expected[last]
            for i in range(len(_RATES)):
                out[22 + 3 * i], out[23 + 3 * i] = recent[0, i], recent[1, i]
                out[24 + 3 * i] = recent[1, i] - surprises / (answers + 4)
        by_item[items[first:end]] = 0
        by_tag[tags[tag_starts[first] : tag_starts[end]]] = 0
    return found


@compiled
def follow_similar(
    starts: np.ndarray,
    alongside: np.ndarray,
    items: np.ndarray,
    surprises: np.ndarray,
    vectors: np.ndarray,
    answered: np.ndarray,
    leanings: np.ndarray,
) -> np.ndarray:
    """The surprises on earlier exercises like this one, and how far the earlier answers lean to getting it right.

    `answered[r]` is the vector of row `r`'s interaction; `leanings` has each item's right one less its wrong one.
    """
    found = np.zeros((len(items), SIMILAR), np.float32)
    for student in range(len(starts) - 1):
        memory = np.zeros((2, answered.shape[1]), np.float32)
        for row in range(starts[student], starts[student + 1]):
            out, own, now = found[row], vectors[items[row]], row - alongside[row]
            near = far = near_total = far_total = 0.0
            for earlier in range(max(starts[student], now - _LOOKED_BACK), now):
                if not np.isnan(surprises[earlier]):
                    cosine, other = np.float32(0), vectors[items[earlier]]
                    for d in range(len(own)):
                        cosine += own[d] * other[d]
                    weight = max(float(cosine), 0.0) ** 3
                    far, far_total = far + weight * surprises[earlier], far_total + weight
                    near, near_total = near + weight**4 * surprises[earlier], near_total + weight**4
                    out[4] = cosine
            out[0], out[1], out[2], out[3] = near / (near_total + 0.5), near_total, far / (far_total + 1), far_total
            for i, rate in enumerate((0.4, 0.05)):
                for past in _just_past(starts[student], row, alongside):
                    if not np.isnan(surprises[past]):
                        for d in range(answered.shape[1]):
                            memory[i, d] += rate * (answered[past, d] - memory[i, d])
                for d in range(answered.shape[1]):
                    out[5 + i] += memory[i, d] * leanings[items[row], d]
    return found
