"""Results that all visitors share, for work that shows its own progress, which Streamlit's caches would replay."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Recent:
    def __init__(self, most: int) -> None:
        self.most, self.kept, self.lock = most, dict[Hashable, Any](), threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self.kept.get(key)
        value = compute() if value is None else value
        with self.lock:
            self.kept.pop(key, None)
            self.kept[key] = value
            if len(self.kept) > self.most:
                del self.kept[next(iter(self.kept))]
        return value
