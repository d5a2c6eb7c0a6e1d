"""Methods that can predict differently never share a run id, and two spellings of one method do."""

import copy
import functools
import importlib
import json
import os
import re
import socket
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baselines.detection.direct import Direct
from baselines.detection.orienter import Orienter
from baselines.detection.random_boxes import RandomBoxes
from baselines.exploration.droidbot import DroidBot
from baselines.exploration.monkey import Monkey
from benchmark.data import load_xr_mini, make_split
from benchmark.errors import InputError
from benchmark.files import digest
from benchmark.models import HostedChat, LmmGrounder
from benchmark.runs.first_release import first_release_identity
from benchmark.runs.identity import method_identity
from benchmark.tasks import DetectionJob, Scorer
from tests.commands import result, runs

seeded = settings(derandomize=True, max_examples=12, deadline=None, database=None)
DATA = load_xr_mini()


def id_of(method):
    return digest(method_identity(method))


def job(method, output, **options):
    options = {"dataset": DATA, "partition": make_split(DATA, "genre"), "scorer": Scorer({}), "limit": 2} | options
    return DetectionJob(method=method, output=output, **options)


def cell(source):
    """The method that a notebook's cell makes. Such code has no file."""
    names = {"__name__": "notebook", "np": np, "functools": functools, "threading": threading}
    exec(compile(source, "<cell>", "exec"), names)
    return names["method"]


HOLDER = "class M:\n def __init__(self, w=None): self._w = w\n def detect(self, screen, context): return []\n"
WAYS = {
    "redefined": "class M:\n def detect(self, screen, context): return [] * N\nmethod = M()",
    "class attribute": "class M:\n side = N\n def detect(self, screen, context): return []\nmethod = M()",
    "base class": "class B:\n def side(self): return N\nclass M(B): pass\nmethod = M()",
    "global": "SIDE = N\nclass M:\n def detect(self, screen, context): return [] * SIDE\nmethod = M()",
    "helper": "def side(): return N\nclass M:\n def detect(self, s, c): return [side() for _ in s]\nmethod = M()",
    "default": "class M:\n def detect(self, screen, context, side=N): return []\nmethod = M()",
    "property": "class M:\n @property\n def side(self): return N\nmethod = M()",
    "renamed": "class M:\n def __init__(self, w): self.side = w\nmethod = M(N)",
    "transformed": "class M:\n def __init__(self, w): self.w, self._twice = 0, 2 * w\nmethod = M(N)",
    "slots": "class M:\n __slots__ = ('_w',)\n def __init__(self, w): self._w = w\nmethod = M(N)",
    "dataclass": "import dataclasses\n@dataclasses.dataclass\nclass M:\n w: int = 0\nmethod = M(N)",
    "tuple": "import typing\nclass M(typing.NamedTuple):\n w: int\nmethod = M(N)",
    "dictionary": "class M(dict): pass\nmethod = M(w=N)",
    "inner dictionary": HOLDER + "class D(dict):\n def side(self): return N\nmethod = M(D())",
    "set later": HOLDER + "method = M()\nmethod.extra = N",
    **{
        value: f"{HOLDER}method = M({value})"
        for value in (
            *("N", "[[N]]", "{N: 1}", "{'a': {N}}", "frozenset({N, -1})", "bytes([N])", "range(N)"),
            *("np.array([1, N])", "np.arange(2000) == 1000 + N", "np.float32(N)", "np.int64(N)", "np.zeros((N, 0))"),
            *("functools.partial(max, N)", "functools.partial(sorted, key=N)", "lambda: N", "(lambda n: lambda: n)(N)"),
            *("M(N)", "[M({'inner': M(N)})]", "M(N).detect", "np.random.default_rng(N)", "(threading.Lock(), N)"),
            *("__import__('re').compile('a' * N)", "__import__('pandas').DataFrame({'a': [N]})"),
        )
    },
}


@pytest.mark.parametrize("way", WAYS)
@seeded
@given(st.integers(0, 255), st.integers(0, 255))
def test_methods_share_an_id_exactly_when_they_are_the_same(way, first, second):
    ids = [id_of(cell(re.sub(r"\bN\b", str(number), WAYS[way]))) for number in (first, second, first)]
    assert (ids[0] == ids[1], ids[0] == ids[2]) == (first == second, True)


def test_a_notebooks_variable_that_is_named_like_an_attribute_plays_no_part():
    source = "class M:\n def detect(self, screen, context): return screen.image\nmethod = M()\n"
    assert id_of(cell(source)) == id_of(cell(source + "image = (one for one in [])"))


def test_a_librarys_functions_are_told_apart():
    functions = ["np.sin", "np.cos", "np.add", "np.mean", "np.median", "max", "min", "int", "float", "'a'.upper"]
    assert len({id_of(cell(f"{HOLDER}method = M({name})")) for name in functions}) == len(functions)


@pytest.mark.parametrize("home", [{}, {"__name__": "__main__"}, {"__name__": __name__}])
def test_redefined_code_counts_whichever_module_it_claims(home):
    def method(number):
        names = dict(home)
        exec(f"def side(): return {number}\nclass M:\n def detect(self, s, c): return side()\nmethod = M()", names)
        return names["method"]

    assert id_of(method(1)) == id_of(method(1)) != id_of(method(2))


def test_what_a_run_changes_in_a_global_does_not_start_another(tmp_path):
    method = cell("calls = []\nclass M:\n def detect(self, s, c):\n  calls.append(1)\n  return []\nmethod = M()")
    assert job(method, tmp_path).run().id == job(type(method)(), tmp_path).run().id
    assert len(method.detect.__globals__["calls"]) == 2


def test_an_attribute_that_is_called_identity_by_chance_hides_nothing():
    source = "class M:\n def __init__(self, w): self.w, self.identity = w, np.eye(2)\nmethod = M(%d)"
    assert id_of(cell(source % 1)) != id_of(cell(source % 2))


def test_torch_weights_count_by_value():
    import torch

    holder = type(cell(HOLDER + "method = M()"))
    network = torch.nn.Sequential(torch.nn.Linear(2, 2)).bfloat16()
    before = id_of(holder(network))
    assert id_of(holder(copy.deepcopy(network))) == before
    network[0].weight.data[0, 0] += 1
    assert id_of(holder(network)) != before


@seeded
@given(st.integers(1, 50), st.booleans())
def test_spellings_of_one_method_share_an_id(count, shuffle):
    assert id_of(RandomBoxes(count)) == id_of(RandomBoxes(count=np.int64(count))) != id_of(RandomBoxes(count + 1))
    assert (
        id_of(DroidBot(shuffle=shuffle))
        == id_of(DroidBot("dfs_greedy", shuffle))
        != id_of(DroidBot(shuffle=not shuffle))
    )
    assert id_of(Monkey()) == id_of(Monkey({}))
    holder = type(cell(HOLDER + "method = M()"))
    assert id_of(holder()) == id_of(holder(None))
    assert id_of(holder({"a": count, "b": {1, 2}})) == id_of(holder({"b": {2, 1}, "a": count}))


def test_a_bundled_method_that_is_changed_after_it_was_built_is_another_method():
    method = RandomBoxes(3)
    before = id_of(method)
    method.threads = 4
    assert id_of(method) == before
    method.count = 4
    assert id_of(method) != before


def test_what_cannot_be_hashed_is_an_error_until_it_is_named():
    method = cell(HOLDER + "method = M()")
    with socket.socket() as method._w:
        with pytest.raises(InputError, match=r"M\._w is a socket.*`identity`.*`version`"):
            id_of(method)
        method.version = 1
        versioned = id_of(method)
        method.identity = {"side": 1}
        named = id_of(method)
        method.identity = {"side": 2}
        assert len({versioned, named, id_of(method)}) == 3


def test_a_method_that_changes_as_it_runs_resumes_until_the_user_changes_it(tmp_path):
    method = cell(
        "class M:\n def __init__(self): self.calls, self.side = 0, 1\n"
        " def detect(self, screen, context):\n  self.calls += 1\n  return []\nmethod = M()"
    )
    first, second = job(method, tmp_path).run(), job(method, tmp_path).run()
    assert (first.id, method.calls) == (second.id, 2)
    method.side = 2
    assert job(method, tmp_path).run().id != first.id


MINE = """
from benchmark.types import Detection
{imports}

class Mine:
    def __init__(self, side: float = 10, inner=None):
        self._side, self.inner = side, inner

    def detect(self, screen, context):
        {first_line}
        return self.inner.detect(screen, context) if self.inner else [Detection((0, 0, SIDE, self._side), "thing")]
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """Writes a user's method and its helper, and imports them as a new process would."""
    monkeypatch.syspath_prepend(tmp_path / "my")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "my/method").mkdir(parents=True)

    def write(side=10, yaml="", imports="from sizes import SIDE", first_line="pass"):
        (tmp_path / "my/sizes.py").write_text(f"SIDE = {side}\n")
        (tmp_path / "my/mine.py").write_text(MINE.format(imports=imports, first_line=first_line))
        (tmp_path / "my/method/mine.yaml").write_text(f"_target_: mine.Mine\n{yaml}")
        sys.modules.pop("mine", None), sys.modules.pop("sizes", None)
        importlib.invalidate_caches()
        return importlib.import_module("mine").Mine

    yield write
    sys.modules.pop("mine", None), sys.modules.pop("sizes", None)


COMMAND = "--config-dir my method=mine split=genre limit=2 metric=interactability"


@pytest.mark.parametrize("where", [{}, {"imports": "", "first_line": "from sizes import SIDE"}])
def test_editing_a_helper_that_gives_only_a_constant_starts_a_new_run(bench, mine, where):
    for side, count in ((10, 1), (10, 1), (20, 2)):
        mine(side, **where)
        bench(COMMAND)
        assert len(runs()) == count


def test_code_in_memory_counts_where_it_is_not_the_files(mine, tmp_path):
    kind = mine()
    ids = [id_of(kind())]
    sys.modules["sizes"].SIDE = 11
    ids.append(id_of(kind()))
    (tmp_path / "my/mine.py").write_text(MINE.format(imports="from sizes import SIDE", first_line="print()"))
    sys.modules["sizes"].SIDE = 10
    ids += [id_of(kind()), id_of(mine(first_line="print()")())]
    assert len(set(ids)) == 4


def test_a_users_class_has_one_id_from_a_config_and_from_python(bench, mine):
    for yaml in ("", "side: 10", "side: 10.0\ninner: null"):
        kind = mine(yaml=yaml)
        bench(COMMAND)
    assert {job(method, "runs").folder.path.name for method in (kind(), kind(10), kind(side=10.0))} == {result()["id"]}


def test_a_nested_method_keeps_its_models_its_key_check_and_its_cutoff(bench, mine, service):
    service.answers["elements"] = [{"label": "a", "box": [0, 0, 9, 9], "confidence": score} for score in (0.2, 0.9)]
    mine(yaml="inner: {_target_: baselines.detection.direct.Direct, lmm: '${lmm}', cutoff: 0.5}")
    command = f"{COMMAND} {service.lmm} lmm.stand_in=true"
    assert "NO_SUCH_KEY is not set" in bench(f"{command} lmm.api_key_env=NO_SUCH_KEY", code=2).err
    printed = bench(command)
    assert "stand-in" in printed.err and "Spent now: 2 calls" in printed.out
    assert result()["models"] == {"lmm": {"name": "fake", "stand_in": True}}
    assert {row["score"] for row in json.loads((runs()[0] / "predictions.json").read_text())} == {0.9}
    assert "method.inner.cutoff" in bench(f"{command} method.inner.cutoff=validation", code=2).err


def test_a_method_with_models_can_be_copied_and_shares_them(mine):
    lmm, other = HostedChat("a", "http://127.0.0.1:9/v1"), HostedChat("b", "http://127.0.0.1:9/v1")
    method = mine()(inner=[Orienter(lmm, LmmGrounder(lmm)), Direct(other)])
    assert copy.deepcopy(method).inner[0].lmm is lmm
    assert [model.name for model in job(method, "runs").models] == ["a", "a", "b"]


def stored_by_the_first_release(method, arguments, output):
    """A finished run, moved to where the first release would have put it."""
    made = job(method, output, arguments=arguments)
    made.run()
    old = made.folder.path.rename(Path(output, made._run_id(digest(first_release_identity(method, arguments or {})))))
    stored = json.loads((old / "result.json").read_text())
    del stored["identity"]
    (old / "result.json").write_text(json.dumps(stored))
    assert old != made.folder.path
    return old


def test_a_first_release_run_is_resumed_unless_its_helper_is_newer(bench, mine, tmp_path):
    old = stored_by_the_first_release(mine()(), {}, "runs")
    os.utime(tmp_path / "my/sizes.py", (0, 0))
    before = (old / "samples.jsonl").read_bytes()
    bench(COMMAND), bench(COMMAND)
    assert (runs(), (old / "samples.jsonl").read_bytes()) == ([old], before)
    mine(20)
    os.utime(tmp_path / "my/sizes.py", (0, 0))
    bench(COMMAND)
    assert len(runs()) == 2, "a run that one method has taken up is no other's"

    stored_by_the_first_release(mine()(), {}, "later")
    mine(30)
    os.utime(tmp_path / "my/sizes.py", (4e9, 4e9))
    bench(f"{COMMAND} output=later")
    assert len(runs("later")) == 2


def test_a_first_release_run_whose_id_was_ambiguous_is_not_resumed(tmp_path):
    old = stored_by_the_first_release(cell(HOLDER + "method = M(10)"), None, tmp_path)
    assert job(cell(HOLDER + "method = M(20)"), tmp_path).folder.path != old
