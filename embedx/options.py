"""Settings declared once, as dataclass fields. The form, the flags and the validation are made from them."""

from dataclasses import dataclass, field, fields
from typing import Any

from embedx.errors import EmbedxError, listing, quoted


@dataclass(frozen=True)
class Option:
    title: str
    help: str
    low: float | None = None
    high: float | None = None
    choices: dict[Any, str] | None = None  # value -> title

    def check(self, name: str, value: Any, kind: type) -> None:
        subject = f"{self.title} ({name})"
        if self.choices:
            if value not in self.choices:
                allowed = listing([str(choice) for choice in self.choices], "or")
                raise EmbedxError(f"{subject} is {quoted(str(value))}; it must be {allowed}.")
        elif kind is bool:
            if not isinstance(value, bool):
                raise EmbedxError(f"{subject} is {value!r}; it must be True or False.")
        elif not isinstance(value, int | kind) or not self.low <= value <= self.high:  # type: ignore[operator]
            number = "a whole number" if kind is int else "a number"
            raise EmbedxError(f"{subject} is {value!r}; it must be {number} from {self.low:,} to {self.high:,}.")


def option(default: Any, title: str, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"option": Option(title, help, **limits)})


def options_of(settings: Any) -> dict[str, tuple[Option, Any]]:
    """Each field of a settings class, with its declaration and its default."""
    return {f.name: (f.metadata["option"], f.default) for f in fields(settings)}


def check_options(settings: Any) -> None:
    for name, (declared, default) in options_of(settings).items():
        declared.check(name, getattr(settings, name), type(default))
