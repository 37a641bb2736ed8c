"""What if: a model's settings with something changed."""

from dataclasses import asdict, replace
from typing import Any

from embedx.options import options_of
from embedx.training.settings import ENGINE_LOSSES, Settings, engine_for

GRID = [{"model": model, "dim": dim} for model in ("cbow", "skipgram") for dim in (50, 300)]


def applies(setting: str, method: str, tagged: bool, subwords: bool) -> bool:
    """Whether a setting has any effect on a corpus of this method."""
    if method != "sentences":
        return method != "average" and setting in ("dim", "min_count", "seed")
    if setting == "subwords":
        return not tagged
    return subwords or setting not in ("min_n", "max_n", "buckets")


def varied(settings: Settings, **changes: Any) -> Settings:
    """A loss that the engine lacks brings an engine that has it."""
    if changes.get("loss", "ns") not in ENGINE_LOSSES[settings.engine]:
        changes["engine"] = engine_for(changes["loss"])
    return replace(settings, **changes)


def shown(name: str, value: Any) -> str:
    choices = options_of(Settings)[name][0].choices or ({True: "on", False: "off"} if isinstance(value, bool) else {})
    return choices.get(value, f"{value:,}" if isinstance(value, int) else str(value))


def variation_name(base: str, before: Settings, after: Settings) -> str:
    """Such as "wiki · CBOW, dimension 300"."""
    options, changed = options_of(Settings), {k: v for k, v in asdict(after).items() if v != getattr(before, k)}
    words = [
        shown(k, v) if options[k][0].choices else f"{options[k][0].title.lower()} {shown(k, v)}"
        for k, v in changed.items()
    ]
    return f"{base[:50]} · {', '.join(words)}"
