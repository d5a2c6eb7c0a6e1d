"""The ids that bundled methods' stored runs have. A change that moves one must still find the old run."""

import json

import pytest

from benchmark.files import digest
from benchmark.runs.first_release import first_release_identity
from benchmark.sweeps.building import Builder, method_from
from benchmark.sweeps.catalogue import Catalogue
from benchmark.sweeps.composition import Composer
from benchmark.sweeps.planning import make_job
from tests.interface import RELEASED

PINNED = json.loads((RELEASED / "run_ids.json").read_text())
CATALOGUE = Catalogue()
CORRECTED = ("monkey_original", "omniparser")
"""The first release got these wrong: a seed that meant the clock, and a lost output layer. Its runs are not resumed."""
RELEASED_SETTINGS = dict.fromkeys(("droidbot", "droidbot_bfs"), ("method.shuffle=false",))
"""Where a default has changed, the settings that give the released method."""


@pytest.mark.parametrize("name", [name for name in PINNED if name not in CORRECTED])
def test_a_stored_run_of_each_bundled_method_is_found(name, tmp_path, monkeypatch):
    monkeypatch.setattr("baselines.detection.ocr.metadata.version", lambda package: "3.10.0")
    config = Composer(CATALOGUE).job([f"method={name}", f"output={tmp_path}", *RELEASED_SETTINGS.get(name, ())])
    assert digest(first_release_identity(*method_from(config["method"], Builder())))[:16] == PINNED[name]["method"]
    if run := PINNED[name]["run"]:
        stored = json.loads(next(RELEASED.glob("stored/runs/*/result.json")).read_text())
        (tmp_path / run).mkdir()
        (tmp_path / run / "result.json").write_text(json.dumps(stored))
        assert make_job(config, Builder(), CATALOGUE).folder.path.name == run
