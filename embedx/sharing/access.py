"""What this server lets its visitors do."""

from dataclasses import dataclass


@dataclass
class Access:
    password: str | None = None
    shown: tuple[str, ...] | None = None  # in view-only mode, the ids of the models

    @property
    def view_only(self) -> bool:
        return self.shown is not None

    @property
    def opens_paths(self) -> bool:
        """With a password, a visitor may be anyone who was told it."""
        return self.password is None and not self.view_only


ACCESS = Access()  # set once, before the server starts
