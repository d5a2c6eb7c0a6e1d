"""Reading the state of objects and the content of code, for hashing."""

import datetime
import decimal
import dis
import fractions
import functools
import hashlib
import inspect
import logging
import os
import random
import sys
import threading
import types
from pathlib import PurePath
from typing import Any

import numpy as np
from PIL.Image import Image

from benchmark.files import digest
from benchmark.models import pixel_digest

STATELESS = (logging.Logger, threading.local, threading.Event, threading.Semaphore, threading.Condition)
LOCKS = (type(threading.Lock()), type(threading.RLock()))
BY_REPR = (complex, range, slice, datetime.date, datetime.timedelta, decimal.Decimal, fractions.Fraction, np.dtype)


def state_of(owner: object) -> dict[str, Any]:
    """Every attribute, private ones too, but not what a `cached_property` has worked out from them."""
    kind = type(owner)
    slots = [one for base in kind.__mro__ for one, member in vars(base).items() if inspect.ismemberdescriptor(member)]
    state = {name: getattr(owner, name) for name in slots if not name.startswith("__") and hasattr(owner, name)}
    state |= getattr(owner, "__dict__", {})
    derived = {name for name in state if isinstance(getattr(kind, name, None), functools.cached_property)}
    return {name: value for name, value in state.items() if name not in derived}


def is_transparent(value: object) -> bool:
    """Whether all of its state is in its attributes, which holds for a class that is Python all the way down."""
    return isinstance(value, types.SimpleNamespace) or all(map(_adds_only_attributes, type(value).__mro__[:-1]))


def _adds_only_attributes(kind: type) -> bool:
    same_size = kind.__base__ is not None and kind.__basicsize__ == kind.__base__.__basicsize__
    return not kind.__itemsize__ and (same_size or "__slots__" in vars(kind) or "__weakref__" in vars(kind))


def parts_of_known(value: Any) -> Any:
    """What decides one of the common kinds of object whose attributes don't tell, or None for any other."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        return [
            str(value.dtype),
            list(value.shape),
            value.detach().cpu().contiguous().flatten().view(torch.uint8).numpy(),
        ]
    if isinstance(value, STATELESS + LOCKS) or (torch and isinstance(value, torch.device)):
        return []
    if isinstance(value, bytes | bytearray):
        return [hashlib.sha256(value).hexdigest()]
    if isinstance(value, BY_REPR):
        return [repr(value)]
    if isinstance(value, Image):
        return [pixel_digest(value)]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, types.MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if hasattr(value, "cache_info") and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if isinstance(value, np.random.Generator):
        return [value.bit_generator.state]
    if isinstance(value, random.Random):
        return [digest(value.getstate())]
    return None


def functions_of(named: Any) -> list[types.FunctionType]:
    members = vars(named).values() if isinstance(named, type) else [named]
    unwrapped = (getattr(one, "__func__", one) for one in members)
    return [inspect.unwrap(one) for one in unwrapped if isinstance(one, types.FunctionType)]


def is_generated(function: types.FunctionType) -> bool:
    """Whether it is one of the methods that a dataclass or a named tuple writes."""
    return function.__name__.startswith("__") and inspect.unwrap(function).__code__.co_filename == "<string>"


def is_machinery(name: str, member: Any) -> bool:
    """Python's own bookkeeping on a class."""
    if isinstance(member, types.FunctionType):
        return is_generated(member) and name in ("__repr__", "__eq__", "__hash__", "__setattr__", "__delattr__")
    return name.startswith(("__", "_abc_")) or inspect.ismemberdescriptor(member)


def cell_content(cell: types.CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def names_used(code: types.CodeType) -> list[str]:
    """The globals that the code reads. An attribute that has a global's name is not one of them."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names += names_used(constant)
    return names


def instructions(code: Any) -> Any:
    """A code object without its file and lines, so that running a cell again changes nothing."""
    if isinstance(code, types.CodeType):
        return [code.co_code.hex(), code.co_names, code.co_varnames, [instructions(one) for one in code.co_consts]]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else repr(code)


def names_folder(value: Any) -> bool:
    return isinstance(value, str | PurePath) and os.path.isdir(value)  # noqa: PTH112 (it never raises)
