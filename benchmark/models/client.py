"""What every model client shares: an identity, the call cache, the trace and the bill."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, ClassVar

from PIL.Image import Image

from benchmark.errors import SampleError
from benchmark.files import digest
from benchmark.models.cache import CallCache, Entry
from benchmark.types import Context, Usage


class ModelClient:
    """A model behind the call cache. Building one is cheap: weights and connections wait for the first new call."""

    role: ClassVar[str]
    """The config group: lmm, grounder or embedder."""

    def __init__(self, name: str, identity: dict[str, Any], stand_in: bool = False) -> None:
        self.name = name
        self.identity = identity
        """All that decides the model's answers, free of paths and secrets. It is part of cache keys and run ids."""
        self.stand_in = stand_in
        """Whether the model only stands in for a capable one, which every result then says."""
        self.spent = Usage()
        """What this client really spent: cached calls are not in it."""
        self._cache = CallCache()
        self._bill_lock = threading.Lock()

    def __deepcopy__(self, memo: dict[int, Any]) -> "ModelClient":
        """A copy of a method shares its clients, with their bill, limits and loaded weights."""
        return self

    def check(self) -> None:
        """Raise `InputError` if a new call could not be made here, without making one."""

    def try_out(self, picture: Image, context: Context) -> str:
        """For `bench check`: make one call on a picture of a button that reads "Start", and say what came of it."""
        return "none was made, since this model has no try_out"

    def price_of(self, usage: Usage) -> float | None:
        return 0.0

    def _key(self, request: Any) -> str:
        return digest([self.identity, request])

    def _bill(self, usage: Usage) -> None:
        with self._bill_lock:
            self.spent.add(self._priced(usage))

    def _priced(self, usage: Usage) -> Usage:
        return replace(usage, dollars=self.price_of(usage))

    def _call(self, step: str, request: Any, compute: Callable[[Usage], Any], context: Context, **shown: Any) -> Any:
        """The JSON result of `compute`, which adds what it uses to its argument.

        `shown` goes into the trace, where a `reply` among it stands for a result that is too bulky to keep.
        """
        key, used = self._key(request), Usage()

        def computed() -> Entry:
            try:
                return Entry(compute(used), used)
            finally:
                self._bill(used)

        note = {"role": self.role, "model": self.name, "call": key[:16], **shown}
        start = time.perf_counter()
        try:
            entry = self._cache.fetch(key, computed) if context.use_cache else computed()
        except SampleError as error:
            context.note(step, **note, error=str(error), replies=error.replies, usage=asdict(self._priced(used)))
            raise
        finally:
            context.waited += time.perf_counter() - start
        context.note(step, **{"reply": entry.value, **note}, usage=asdict(self._priced(entry.usage)))
        return entry.value


@contextmanager
def counted(usage: Usage) -> Iterator[None]:
    """Count the block as one call, with its time."""
    start = time.perf_counter()
    yield
    usage.calls += 1
    usage.seconds += time.perf_counter() - start
