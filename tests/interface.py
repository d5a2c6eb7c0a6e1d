"""What a release makes public. `python -m tests.interface NAME` records it in `released/NAME/`."""

import argparse
import contextlib
import importlib
import inspect
import json
import sys
from pathlib import Path
from unittest import mock

from omegaconf import OmegaConf

import benchmark
from benchmark.cli import COMMANDS, main
from benchmark.sweeps.catalogue import Catalogue

RELEASED = Path(__file__).with_name("released")
PUBLIC = (
    *("android", "data", "devices", "errors", "files", "interaction", "metrics", "models", "runs", "tasks", "types"),
    "xr",
)
STAGES = {"data": ["inspect", "convert", "fetch", "pages", "capture"], "mine": ["crawl", "collect", "clean", "export"]}


def config_keys():
    """For each config file, the keys that it sets."""

    def keys_of(tree, prefix=""):
        for key, value in tree.items():
            yield f"{prefix}{key}"
            if isinstance(value, dict):
                yield from keys_of(value, f"{prefix}{key}.")

    catalogue = Catalogue()
    files = {"config": catalogue.own / "config.yaml"}
    files |= {f"{group}/{name}": path for group, named in catalogue.groups.items() for name, path in named.items()}
    trees = {name: OmegaConf.to_container(OmegaConf.load(path)) for name, path in files.items()}
    return {name: [key for key in keys_of(tree) if key != "defaults"] for name, tree in trees.items()}


def python_names():
    """Each public name and each member of a public class, with the arguments of those that take any."""
    found = {}
    for package in PUBLIC:
        module = importlib.import_module(f"benchmark.{package}")
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        for name in getattr(module, "__all__", [name for name in own if not name.startswith("_")]):
            found[f"{package}.{name}"] = value = getattr(module, name)
            for base in getattr(value, "__mro__", ()):
                members = vars(base) if base.__module__.startswith("benchmark.") else ()
                public = (member for member in members if not member.startswith(("_", "model_")))
                found |= {f"{package}.{name}.{member}": getattr(value, member) for member in public}
    found |= {name: getattr(benchmark, name) for name in benchmark.__all__}
    return {name: _arguments(value) for name, value in found.items()}


def _arguments(value):
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return []
    return [one.name for one in parameters if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]


def flags():
    """Each command's flags."""
    found = {}
    for command in ["", *(f"{name} {stage}".strip() for name in COMMANDS for stage in STAGES.get(name, [""]))]:
        with mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as shown:
            with contextlib.suppress(SystemExit):
                main([*command.split(), "--help"])
            found[f"bench {command}".strip()] = sorted(shown.call_args.args[0]._option_string_actions)
    return found


if __name__ == "__main__":
    (folder := RELEASED / sys.argv[1]).mkdir()
    for part in (config_keys, python_names, flags):
        lines = (f" {json.dumps(name)}: {json.dumps(values)}" for name, values in part().items())
        (folder / f"{part.__name__}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
