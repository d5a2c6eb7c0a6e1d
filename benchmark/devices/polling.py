"""Watching which activity is in front on a real device, in one way for every explorer and external tool."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from benchmark.devices.adb import AdbDevice
from benchmark.devices.device import DeviceFault
from benchmark.interaction import Episode


@contextmanager
def polled(device: AdbDevice, episode: Episode) -> Iterator[None]:
    """Poll during the block, and then put what was seen into the episode, timed from the block's start."""
    start, stop = time.monotonic(), threading.Event()

    def poll() -> None:
        while not stop.wait(device.link.server.poll_seconds):
            # One lost reading is no fault. A device that has gone fails the block's own commands.
            with suppress(DeviceFault):
                device.foreground()

    device.seen.clear()
    thread = threading.Thread(target=poll, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(1)
        episode.sightings = [(name, round(at - start, 2)) for name, at in device.seen.copy().items() if name]
