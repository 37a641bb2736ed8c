"""The report card: a model's scores in plain words, each beside a baseline."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from embedx.embedding.model import Model
from embedx.embedding.vocabulary import RARE
from embedx.errors import EmbedxError, counted, listing, quoted
from embedx.evaluation.agreement import agreements
from embedx.evaluation.answer_keys import read_test
from embedx.evaluation.word_tests import Judge, english_scores

WORDS_FOR_ANALOGIES = 5_000_000
_WORDS_FOR_NEIGHBORS = 100_000


@dataclass(frozen=True)
class Figure:
    section: str
    title: str
    value: float
    baselines: dict[str, float]
    meaning: str
    share: bool = True  # or else a correlation
    parts: list[dict[str, Any]] = field(default_factory=list)

    def shown(self, number: float) -> str:
        return f"{number:.1%}" if self.share else f"{number:.2f}"

    @property
    def sentence(self) -> str:
        against = ", ".join(f"{name} {self.shown(number)}" for name, number in self.baselines.items())
        return f"{self.title}: {self.shown(self.value)} ({against})."


@dataclass(frozen=True)
class Card:
    trust: str  # "good", "partly", "thin" or "unknown"
    verdict: str
    advice: list[str]
    figures: list[Figure]


def measure(model: Model) -> dict[str, Any]:
    """The scores that need only the vectors, as JSON holds them."""
    return {
        "details": {name: found._asdict() for name, found in agreements(model).items()},
        "english": english_scores(model),
    }


def figures_of(model: Model, scores: dict[str, Any], refit: dict[str, Any] | None = None) -> list[Figure]:
    found = [_agreement(model, name, **own) for name, own in scores["details"].items()]
    found += _held_out(model.noun, **refit["held_out"]) if refit and refit.get("held_out") else []
    found += [_seed(model.noun, **refit["seed"])] if refit and refit.get("seed") else []
    found += [_halves(**refit["halves"])] if refit and refit.get("halves") else []
    return found + [f for name, own in scores["english"].items() if (f := word_figure("English tests", name, own))]


def _agreement(model: Model, name: str, share: float, chance: float, k: int) -> Figure:
    same = {"tags": "has a tag in common with it", "number": f"is in the same fifth by {name}"}
    meaning = f"Of an item's {k} nearest, the share that {same.get(model.details[name].kind, f'has the same {name}')}."
    if model.details[name].kind == "tags" and model.vocabulary.parts is not None:
        meaning += " These items are built from their tags, so a high figure proves little."
    return Figure("Details", f"Neighbors alike in {name}", share, {"chance": chance}, meaning)


def _held_out(
    noun: str,
    trials: int,
    k: int,
    found: float,
    popular: float,
    chance: float,
    preferred: float,
    skipped: int,
    share: float,
) -> list[Figure]:
    sampled = f", on a sample of {share:.0%} of the data" * (share < 0.99)
    little = f", leaving out the {skipped} commonest words" * bool(skipped)
    how = (
        f"A copy was trained without a tenth of the sentences{sampled}. In those, {counted(trials, noun)} were hidden "
        f"in turn, and guessed from the ones around them{little}."
    )
    baselines = {"guessing the commonest": popular, "chance": chance}
    fair = f"How often it prefers the hidden {noun} to another that is just as common, so that popularity cannot help."
    return [
        Figure("Unseen sentences", f"The hidden {noun} is among its {k} best guesses", found, baselines, how),
        Figure("Unseen sentences", f"It picks the hidden {noun} out of two", preferred, {"chance": 0.5}, fair),
    ]


def _seed(noun: str, kept: float, k: int, items: int) -> Figure:
    meaning = (
        f"The same training was run with another seed. This is the share of the {k} nearest that stayed, among the "
        f"{items:,} commonest {noun}s. The rest is luck, so do not read much into the exact order of a list."
    )
    return Figure("Steadiness", "Neighbors that survive another seed", kept, {"chance": k / (items - 1)}, meaning)


def _halves(correlation: float, luck: float) -> Figure:
    meaning = "Each half of the students gave its own model. This is the rank correlation of their similarities."
    return Figure(
        "Steadiness", "Two halves of the students agree", correlation, {"luck could reach": luck}, meaning, False
    )


def word_figure(section: str, name: str, scores: dict[str, Any]) -> Figure | None:
    """None if too few of the test's words are known."""
    known = scores["known"]
    coverage = f"It knows the words of {known:,} of the {scores['asked']:,} ({known / scores['asked']:.0%})."
    if "right" in scores and known:
        parts = [
            {
                "section": title,
                "right": own["right"] / own["known"] if own["known"] else None,
                "known": own["known"],
                "asked": own["asked"],
            }
            for title, own in scores["sections"].items()
        ]
        baselines = {"naming what is nearest to C": scores["lazy"] / known}
        meaning = f"Questions of the form A is to B as C is to what; only the first answer counts. {coverage}"
        return Figure(section, "Analogies answered correctly", scores["right"] / known, baselines, meaning, parts=parts)
    if scores.get("correlation") is None:
        return None
    meaning = f"The rank correlation between its similarities and the ratings of pairs: 1 is perfect. {coverage}"
    luck = {"luck could reach": min(1.96 / (known - 1) ** 0.5, 1)}
    return Figure(section, f"Agreement with {name}", scores["correlation"], luck, meaning, share=False)


def own_figure(model: Model, path: Path) -> Figure:
    figure = word_figure("Your own test", path.name, Judge(model, forgiving=True).score(read_test(path)))
    if figure is None:
        raise EmbedxError(
            f"This model knows too few of the items in {quoted(path.name)}, or their ratings are all the same. "
            f"Write them as the model does, such as {listing(model.vocabulary.names[:3])}."
        )
    return figure


def report_card(model: Model, scores: dict[str, Any], refit: dict[str, Any] | None = None) -> Card:
    return Card(
        *_verdict(model, (refit or {}).get("held_out"), (refit or {}).get("halves")), figures_of(model, scores, refit)
    )


def _verdict(model: Model, held_out: Any, halves: Any) -> tuple[str, str, list[str]]:
    vocabulary, noun = model.vocabulary, model.noun
    if not vocabulary.counted:
        why = "Each document is made from its own words" if model.of_documents else "These vectors were made elsewhere"
        return "unknown", f"{why}, so there is no count of how much data stands behind each.", []
    rare, tokens, usual = (
        float(vocabulary.uncertain.mean()),
        int(vocabulary.counts.sum()),
        np.median(vocabulary.support),
    )
    amount = f"The typical {noun} was seen {usual:,.0f} times beside others, and {rare:.0%} fewer than {RARE} times."
    if rare > 0.5 or (vocabulary.words and tokens < _WORDS_FOR_NEIGHBORS):
        return "thin", f"The data is too thin to trust most of this model. {amount}", _remedies(model, usual)
    if held_out and held_out["preferred"] < 0.5 + max(0.03, held_out["trials"] ** -0.5):
        advice = ["Check on the Data page that the columns which group and order the rows are the right ones."]
        return (
            "thin",
            f"This model predicts unseen sentences no better than chance, so do not trust it. {amount}",
            advice,
        )
    if halves and halves["correlation"] < max(halves["luck"], 0.2):
        advice = ["Add more students, or more answers from each."]
        return "thin", f"Two halves of the students hardly agree on what is alike, so do not trust it. {amount}", advice
    if rare > 0.15:
        return "partly", f"Trust the common {noun}s, but not the rare ones. {amount}", _remedies(model, usual)
    if vocabulary.words and tokens < WORDS_FOR_ANALOGIES:
        advice = [f"Analogies need at least {WORDS_FOR_ANALOGIES:,} words of text; this model learned from {tokens:,}."]
        return (
            "partly",
            f"There is enough text for common words' neighbors, but too little for analogies. {amount}",
            advice,
        )
    return "good", f"There is enough data. {amount}", []


def _remedies(model: Model, usual: float) -> list[str]:
    vocabulary, noun = model.vocabulary, model.noun
    common = int((~vocabulary.uncertain).sum())
    tagged = vocabulary.parts is None and any(detail.kind == "tags" for detail in model.details.values())
    remedies = {
        f"Add more data: about {max(20 / max(usual, 1), 2):.0f} times as much would help most {noun}s.": True,
        "On the Data page, build the items from their tags, so that rare ones learn from similar ones.": tagged,
        "Embed something that repeats more, such as the skill or the chapter.": not vocabulary.words and not tagged,
        "Turn on subwords, so that rare words learn from similar spellings.": vocabulary.words and not model.parts,
        f"Raise the minimum count to {RARE}, to keep only the {common:,} {noun}s that are seen often enough.": 1
        < common
        < len(model),
    }
    return [text for text, applies in remedies.items() if applies]
