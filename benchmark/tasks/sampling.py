"""Running a method over its inputs, so that a kill loses only the samples in flight."""

import errno
import logging
import queue
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

from benchmark.errors import InputError, SampleError, StopRun
from benchmark.runs.samples import Failure, Record, SampleLog, cold_cost
from benchmark.tasks.progress import track
from benchmark.types import Context

log = logging.getLogger(__name__)
R = TypeVar("R", bound=Record)
T = TypeVar("T")

NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS}
"""These are the disk's fault, and must not count against a method."""


class SampleLoop(ABC, Generic[R]):
    """One method's work on some inputs, each given by its hash, kept in `samples`."""

    def __init__(self, inputs: list[str], samples: SampleLog[R], threads: int) -> None:
        self.inputs, self.samples, self.threads = inputs, samples, max(1, int(threads))

    def pending(self) -> list[int]:
        """The inputs without a good sample."""
        stored = self.samples.read()
        return [index for index, key in enumerate(self.inputs) if key not in stored or stored[key].error]

    def run(self, title: str) -> None:
        """Work on what is pending."""
        if not (pending := self.pending()):
            return
        stored = self.samples.read()
        # This drops a torn last line, which the next one would otherwise be glued to.
        self.samples.rewrite(stored.values())
        finished = in_threads(self._sample, pending, self.threads)
        for sample in track(finished, title, len(self.inputs) - len(pending), len(self.inputs)):
            self.samples.append(sample)
            stored[sample.input] = sample
        self.samples.rewrite(stored[key] for key in self.inputs)

    def stored(self) -> list[R]:
        """The sample of each input, in order."""
        stored = self.samples.read()
        if missing := sum(key not in stored for key in self.inputs):
            raise StopRun(f"{missing} of {len(self.inputs)} samples are not done yet.")
        return [stored[key] for key in self.inputs]

    @abstractmethod
    def _sample(self, index: int) -> R: ...


@contextmanager
def attempt(sample: Record, context: Context, name: str) -> Iterator[None]:
    """Put the block's time, trace, cost and any failure into the sample."""
    start = time.perf_counter()
    try:
        yield
    except (InputError, StopRun):
        raise
    except SampleError as error:
        sample.error = Failure(kind=error.kind, message=str(error))
    except Exception as error:
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            raise
        log.debug("%s failed", name, exc_info=True)
        sample.error = Failure(kind="error", message=f"{type(error).__name__}: {error}")
    sample.seconds, sample.trace = round(time.perf_counter() - start, 4), context.trace
    sample.own_seconds = round(max(sample.seconds - context.waited, 0), 4)
    for usage in cold_cost([context.trace]).values():
        sample.usage.add(usage)


def in_threads(work: Callable[[int], T], indices: Sequence[int], threads: int) -> Iterator[T]:
    """Results as they end. After an error, the samples that have started are finished before it is raised.

    The threads are daemons, unlike an executor's, so Ctrl-C does not wait for them.
    """
    if threads == 1:
        yield from map(work, indices)
        return
    todo, stop = iter(indices), threading.Event()
    results: queue.SimpleQueue[T | BaseException | None] = queue.SimpleQueue()

    def serve() -> None:
        while not stop.is_set() and (index := next(todo, None)) is not None:
            try:
                results.put(work(index))
            except BaseException as error:
                stop.set()
                results.put(error)
        results.put(None)

    running, errors = min(threads, len(indices)), []
    for _ in range(running):
        threading.Thread(target=serve, daemon=True).start()
    try:
        while running:
            result = results.get()
            if result is None:
                running -= 1
            elif isinstance(result, KeyboardInterrupt):
                raise result
            elif isinstance(result, BaseException):
                errors.append(result)
            else:
                yield result
    finally:
        stop.set()
    if errors:
        raise errors[0]
