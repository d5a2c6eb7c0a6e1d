"""Python's keyword arguments, as the overrides and the objects of each job."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from hydra.core.override_parser.types import Quote, QuotedString

from benchmark.errors import InputError
from benchmark.sweeps.overrides import MAX_JOBS

TAKE_OBJECTS = ("method", "dataset", "lmm", "grounder", "embedder", "platform")


class Choice(NamedTuple):
    """One combination of the keywords' values."""

    overrides: list[str]
    objects: dict[str, Any]
    """By key. A metric's key is `metric.NAME`."""


class Keywords:
    def __init__(self, overrides: Sequence[str | Mapping[str, Any]], keys: Mapping[str, Any], sweeping: bool) -> None:
        self.sweeping = sweeping
        self.strings = [one for one in overrides if isinstance(one, str)]
        self.values: dict[str, Any] = {}
        for given in (*overrides, keys):
            if isinstance(given, Mapping):
                self.values |= _flattened(given)
            elif not isinstance(given, str):
                raise InputError(f"{given!r} is not an override. Name it, as in method=..., or give a dict.")

    def choices(self) -> list[Choice]:
        axes = [[(key, one) for one in self._swept(key, value)] for key, value in self.values.items()]
        if math.prod(map(len, axes)) > MAX_JOBS:
            raise InputError(f"The sweep has over {MAX_JOBS:,} jobs. Sweep fewer values at a time.")
        return [self._choice(dict(combination)) for combination in itertools.product(*axes)]

    def _swept(self, key: str, value: Any) -> Sequence[Any]:
        if not (self.sweeping and key != "metric" and isinstance(value, list | tuple | range | np.ndarray)):
            return [value]
        if not len(value):
            raise InputError(f"{key} lists no value to sweep. Give one or more.")
        return list(value)

    def _choice(self, values: Mapping[str, Any]) -> Choice:
        choice = Choice(list(self.strings), {})
        for key, value in values.items():
            if key == "metric":
                metrics = value if isinstance(value, list | tuple) else [value]
                choice.overrides.append(f"metric=[{','.join(one for one in metrics if isinstance(one, str))}]")
                choice.objects.update(_named_metrics([one for one in metrics if not isinstance(one, str)]))
            elif isinstance(value, type):
                raise InputError(f"{key} takes an object, and not its class. Write {value.__name__}().")
            elif key in TAKE_OBJECTS and not isinstance(value, str):
                choice.objects[key] = value
            else:
                choice.overrides.append(f"{key}={override_text(key, value)}")
        return choice


def override_text(key: str, value: Any) -> str:
    """The value in Hydra's grammar."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str | PurePath):
        plain = re.fullmatch(r"[A-Za-z/.][\w./-]*", str(value))
        return str(value) if plain else QuotedString(str(value), Quote.single).with_quotes()
    if isinstance(value, list | tuple):
        return f"[{','.join(override_text(key, part) for part in value)}]"
    raise InputError(
        f"{key} can't be a {type(value).__name__}. Only {', '.join(TAKE_OBJECTS)} and metric take objects."
    )


def _named_metrics(metrics: Sequence[Any]) -> dict[str, Any]:
    named = {f"metric.{getattr(metric, 'name', '')}": metric for metric in metrics}
    if "metric." in named or len(named) < len(metrics):
        raise InputError("Each metric needs a `name` of its own. See docs/python.md.")
    return named


def _flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat
