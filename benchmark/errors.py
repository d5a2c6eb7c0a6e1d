"""The errors that guibench raises on purpose. Each one's message is written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches

__all__ = ["InputError", "SampleError", "StopRun", "suggest"]


class InputError(Exception):
    """Bad input or configuration. The message names the file, the place and the remedy; `bench` exits with 2."""


class SampleError(Exception):
    """One sample could not be done. It is recorded as failed, under `kind`, and the run goes on.

    `replies` are the model's unusable replies, if those were the cause. The start of each is kept.
    """

    def __init__(self, message: str, kind: str = "error", replies: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.kind = kind
        self.replies = [reply[:20_000] for reply in replies]


class StopRun(Exception):
    """No further sample can succeed (a bad key, no quota, the spending cap). Finished samples are kept."""


class CapReached(StopRun):
    """A hosted model's spending cap has no room for another call. It ends the whole sweep."""


def describe(error: BaseException) -> str:
    """What went wrong, in a line or two for the user."""
    if isinstance(error, InputError | StopRun):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'}: {error.strerror}. Finished work is kept: put that right and run again."
    if isinstance(error, MemoryError):
        return "The memory ran out. Finished work is kept: give the command more memory, or less data."
    return f"{type(error).__name__}: {error} (--debug shows where)"


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not among the known ones: the nearest of them, or else a list."""
    names = sorted(known)
    nearest = get_close_matches(name, names, n=1)
    if nearest:
        return f"Did you mean {nearest[0]}?"
    return f"Choose from: {', '.join(names[:30])}{', …' if len(names) > 30 else ''}."
