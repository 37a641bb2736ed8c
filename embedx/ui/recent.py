"""Results that all visitors share, for work that shows its own progress, which Streamlit's caches would replay."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")


class Recent:
    _all: ClassVar[list["Recent"]] = []

    @classmethod
    def forget_all(cls) -> None:
        for recent in cls._all:
            recent.kept = {}

    def __init__(self, most: int) -> None:
        self.most, self.kept, self.lock = most, dict[Hashable, Any](), threading.Lock()
        self._all.append(self)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self.kept.get(key)
        value = compute() if value is None else value
        with self.lock:
            self.kept.pop(key, None)
            self.kept[key] = value
            if len(self.kept) > self.most:
                del self.kept[next(iter(self.kept))]
        return value
