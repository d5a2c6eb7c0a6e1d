"""Taking a crash's steps again on a fresh app."""

from collections.abc import Sequence
from dataclasses import replace

from benchmark.interaction import Crash, Move
from benchmark.platforms.device import FailedCapture
from benchmark.platforms.web.apps import WebApp
from benchmark.platforms.web.platform import WebPlatform
from benchmark.platforms.web.reproducing.moves import take, with_choices_joined
from benchmark.platforms.web.reproducing.shortening import shorten

MAX_MISSES = 8
"""A replay is given up after so many steps in a row whose widget is not there."""


def shortest_steps(
    app: WebApp, platform: WebPlatform, moves: Sequence[Move], crash: Crash, seed: int
) -> list[Move] | None:
    """The fewest of an episode's moves that were found to set off the crash on a fresh app. None if they don't."""
    moves = with_choices_joined([move for move in moves if move.step <= crash.step])
    start = [*_signing_in(app), Move("open", app.file.start)]
    return shorten([*start, *moves], lambda steps: sets_off(app, platform, steps, crash.signature, seed))


def sets_off(app: WebApp, platform: WebPlatform, steps: Sequence[Move], signature: str, seed: int = 0) -> bool:
    """Whether the steps end in that crash, on a fresh app. A step whose widget is not there is passed over."""
    if steps[0].kind != "open":
        return False
    account, misses = platform.account(app), 0
    with platform.open(replace(app, signed_in=False), seed, measure=False) as device:
        try:
            for move in steps:
                misses = 0 if take(device, move, account) else misses + 1
                found = dict(device.crashes())
                if misses >= MAX_MISSES:
                    return False
            if signature not in found and not misses:
                # A timer or a slow request may take longer than the step.
                device.wait()
                found = dict(device.crashes())
        except FailedCapture:
            return False
    return signature in found


def _signing_in(app: WebApp) -> list[Move]:
    if not (app.signed_in and app.file.account):
        return []
    typing = [Move("input", role="textbox", name=name, from_account=True, step=-1) for name in app.file.account.fields]
    return [Move("open", app.file.account.page, step=-1), *typing, Move("key", "Enter", step=-1)]
