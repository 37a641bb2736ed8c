"""Results kept in a model's or dataset's folder, which can always be worked out again."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from embedx.errors import EmbedxError
from embedx.files import replacing

Content = dict[str, Any]  # arrays, and under "about" anything that JSON holds


class Cache:
    def __init__(self, owner: Path, *names: str) -> None:
        self.owner, self.folder = owner, owner.joinpath(*names)

    def has(self, name: str) -> bool:
        return (self.folder / f"{name}.npz").exists()

    def load(self, name: str) -> Content | None:
        """A damaged file is dropped."""
        path = self.folder / f"{name}.npz"
        with suppress(OSError), path.open("rb") as file:
            try:
                return {key: json.loads(a.tobytes()) if key == "about" else a for key, a in np.load(file).items()}
            except (ValueError, EOFError, BadZipFile):
                path.unlink()
        return None

    def get(self, name: str, compute: Callable[[], Content]) -> Content:
        content = self.load(name)
        if content is None:
            content = compute()
            stored: Content = {
                k: np.frombuffer(json.dumps(v).encode(), np.uint8) if k == "about" else v for k, v in content.items()
            }
            with replacing(self.made() / f"{name}.npz") as file:
                np.savez(file, **stored)
        return content

    def made(self) -> Path:
        """The folder. Its owner's is never made, which would bring back part of something deleted."""
        try:
            for folder in [*reversed(self.folder.relative_to(self.owner).parents), self.folder][1:]:
                (self.owner / folder).mkdir(exist_ok=True)
        except FileNotFoundError:
            raise EmbedxError("What this work was for was deleted before it finished. Choose another.") from None
        return self.folder
