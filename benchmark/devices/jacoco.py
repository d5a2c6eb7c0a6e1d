"""An Android app's line coverage, from the JaCoCo report that a user's command makes."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from benchmark.devices.device import DeviceFault
from benchmark.interaction import Coverage

MAX_SECONDS = 600


def jacoco_coverage(command: Sequence[str], serial: str, package: str) -> Coverage:
    """`command` is a list of words with `{serial}`, `{package}` and `{report}`, the XML file that it must write."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        words = list(command)
        for name, value in {"serial": serial, "package": package, "report": str(report)}.items():
            words = [word.replace(f"{{{name}}}", value) for word in words]
        try:
            ended = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=MAX_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise DeviceFault(f"adb.jacoco could not be run: {error}") from None
        if ended.returncode or not report.is_file():
            raise DeviceFault(f"adb.jacoco wrote no {{report}} ({ended.stderr.strip()[-200:] or 'no message'}).")
        try:
            (lines,) = ElementTree.parse(report).getroot().findall("counter[@type='LINE']")
            covered, missed = int(lines.attrib["covered"]), int(lines.attrib["missed"])
        except (ElementTree.ParseError, ValueError, KeyError):
            raise DeviceFault("adb.jacoco's {report} is not JaCoCo's XML with a LINE counter.") from None
    return Coverage(covered, covered + missed)
