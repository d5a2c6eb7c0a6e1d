"""Platforms, and the devices on which they open apps: observe, act, restart."""

from benchmark.devices.adb import AdbDevice
from benchmark.devices.adb_server import AdbServer
from benchmark.devices.android_platforms import AdbPlatform, ReplayPlatform, SimulatedPlatform
from benchmark.devices.conformance import check_platform
from benchmark.devices.device import AppCrash, Device, DeviceFault
from benchmark.devices.platform import Platform
from benchmark.devices.replay import ReplayDevice
from benchmark.devices.simulated import SimulatedDevice
from benchmark.devices.web.platform import WebPlatform

__all__ = [
    "AdbDevice",
    "AdbPlatform",
    "AdbServer",
    "AppCrash",
    "Device",
    "DeviceFault",
    "Platform",
    "ReplayDevice",
    "ReplayPlatform",
    "SimulatedDevice",
    "SimulatedPlatform",
    "WebPlatform",
    "check_platform",
]
