"""The one callback through which long work reports. To cancel the work, raise from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from embedx.embedding.model import Model


@dataclass(frozen=True)
class Step:
    label: str
    done: float | None = None  # 0 to 1 within this label; None when it cannot be known
    snapshot: "Callable[[], Model] | None" = None  # while training: the commonest items and the loss, as they are now


Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """Report to nobody."""


def time_left(done: float | None, elapsed: float) -> str:
    """A phrase such as "about 2 min left"; empty while it is too early to tell."""
    if not done or done >= 1 or elapsed < 1:
        return ""
    seconds = elapsed * (1 - done) / done
    return f"about {seconds / 60:.0f} min left" if seconds > 90 else f"about {max(seconds, 1):.0f} s left"
