"""The pinned apps' known faults, and runs on some of those apps."""

import io
import json
from pathlib import Path

import pytest

from benchmark.data import load_known_faults, load_web_apps
from benchmark.devices import WebPlatform
from benchmark.platforms.web.reproducing.crashes import sets_off
from scripts.sweep_apps import Sweep
from tests.commands import result, runs
from tests.platforms.web import planted
from tests.platforms.web.sites import opened, write

ENTRY = next(Path(__file__).parents[3].glob("leaderboards/entries/web_apps-all-curious-seed0-*"))


@pytest.mark.parametrize("fault", load_known_faults(), ids=lambda fault: fault.app)
def test_a_known_fault_has_few_steps(fault):
    assert 1 <= len(fault.steps) <= 12


@pytest.mark.browser
def test_roundups_known_faults_replay():
    (app,) = load_web_apps(only=["roundup"]).apps
    faults = [fault for fault in load_known_faults() if fault.app == "roundup"]
    assert [sets_off(app, WebPlatform(), fault.steps, fault.signature) for fault in faults] == [True] * 4


@pytest.mark.browser
def test_the_sweep_finds_the_planted_faults_that_need_no_deleting(tmp_path):
    out = io.StringIO()
    with opened(write(tmp_path, planted.FILES) / "app.yaml") as device:
        Sweep(device, out).run(seconds=120)
    found = {json.loads(line)["signature"] for line in out.getvalue().splitlines()}
    assert found == {signature for name, signature in planted.FAULTS.items() if name != "deleted"}


@pytest.mark.browser
def test_a_run_on_some_apps_is_compared_with_an_entry_on_those_apps(bench):
    Path("my/method").mkdir(parents=True)
    Path("my/method/idle.yaml").write_text("defaults: [monkey]\n_target_: idler.Idler\npercentages: null")
    Path("my/idler.py").write_text(
        "class Idler:\n    def __init__(self, percentages): pass\n    def act(self, observation, context): return []"
    )
    bench("--config-dir my method=idle dataset=web_apps dataset.only=[sb_admin_2] steps=300")
    assert result()["metrics"]["activity_coverage/mean"] == pytest.approx(1 / 14)
    compared = json.loads(bench("compare --json --metric activity_coverage", runs()[0], ENTRY).out)
    # The entry reached all 14 pages of this app.
    assert compared["activity_coverage"]["differences"]["activity_coverage/mean"] == pytest.approx(13 / 14)
