"""Work on the next pieces of a stream while the caller uses this one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def map_ahead(work: Callable[[T], R], pieces: Iterable[T], lead: int = 2, threads: int = 2) -> Iterator[R]:
    """The results come in order. Unlike `Executor.map`, it takes only `lead` pieces in advance."""
    waiting = deque[Future[R]]()
    with ThreadPoolExecutor(threads) as pool:
        for piece in pieces:
            waiting.append(pool.submit(work, piece))
            if len(waiting) > lead:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
