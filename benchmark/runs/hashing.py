"""Any value as JSON that differs whenever the value could change a prediction.

An object stands for its class's code and its arguments where those are known, and otherwise for its whole state.
"""

import array
import collections
import copyreg
import enum
import hashlib
import os
import re
import types
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from benchmark.errors import InputError
from benchmark.files import content_digest, digest
from benchmark.models import HostedChat, ModelClient
from benchmark.origins import ByObject, origin_of, parameters_of, public_attributes
from benchmark.redaction import SECRET_NAME
from benchmark.runs.introspection import (
    cell_content,
    functions_of,
    instructions,
    is_generated,
    is_machinery,
    is_transparent,
    names_folder,
    names_used,
    parts_of_known,
    state_of,
)
from benchmark.runs.source import file_of, is_as_in_file, is_library, is_library_code, is_own, source_hashes

NOT_DECISIVE = {"device", "threads", "workers"}
SEQUENCES = (list, tuple, collections.deque, array.array)

_after_run = ByObject[tuple[str, Any]]()
"""For a method that has run, and for its class: the hash of it then, and what stood for it before it ran."""


class Unhashable(InputError):
    def __init__(self, place: str, value: object) -> None:
        super().__init__(
            f"{place} is a {type(value).__name__}, which can't be hashed into a run's id. Give the method an "
            "`identity` attribute with the settings that decide its output, or a `version` that you raise yourself."
        )


def note_run(method: object, identity: Mapping[str, Any]) -> None:
    """Running changes a method's counters, caches and weights. Until the user changes it too, it keeps its id."""
    with suppress(Unhashable):
        _after_run.put(method, (_fingerprint(method), identity["arguments"]))
        _after_run.put(type(method), (digest(Hasher(lenient=True).code(type(method))), identity["source"]))


def method_code(method: object) -> list[Any]:
    """The code of a method's class, apart from what its last run changed in the class or in its globals."""
    kind = type(method)
    if (ran := _after_run.get(kind)) and ran[0] == digest(Hasher(lenient=True).code(kind)):
        return ran[1]
    return Hasher().code(kind, vouched=vouches(method))


def vouches(owner: object) -> bool:
    """Whether the user has declared a `version` or an `identity`, and so answers for what can't be hashed."""
    declaring = [base for base in type(owner).__mro__ if not is_library_code(base)]
    declared = [getattr(owner, "__dict__", {}), *map(vars, declaring)]
    return bool(declaring) and any("version" in names or "identity" in names for names in declared)


def content_or_text(text: str) -> Any:
    """A file counts by its content. A bare word is never taken for a folder that happens to have its name."""
    try:
        path = Path(text).expanduser()
        if path.is_file() or (len(path.parts) + text.startswith("./") > 1 and path.is_dir()):
            return {"content": content_digest(path)}
    except (OSError, ValueError, RuntimeError):
        pass
    return text


def _fingerprint(method: object) -> str:
    hasher = Hasher(lenient=True)
    return digest(hasher.value(state_of(method), "state"))


class Hasher:
    """Turns values into JSON. A `lenient` one names what it can't hash by its type, where a strict one raises."""

    def __init__(self, lenient: bool = False, open_ids: list[int] | None = None) -> None:
        self.lenient = lenient
        self._open = [] if open_ids is None else open_ids
        """The objects that are being hashed, outermost first, so that a cycle ends."""

    def _made_lenient(self, lenient: bool) -> "Hasher":
        return Hasher(self.lenient or lenient, self._open)

    def settings(self, owner: Any, place: str, arguments: Mapping[str, Any] | None = None) -> Any:
        """What stands for an object, apart from its class."""
        hasher = self._made_lenient(vouches(owner))
        declared = {"identity": owner.identity} if _declares_identity(owner) else {}
        if arguments is not None:
            # A config's arguments are exact. Whatever was built from them is decided by them.
            return self._made_lenient(True)._arguments(type(owner), {**arguments, **declared}, place)
        if declared:
            return hasher.value(declared, place)
        if (ran := _after_run.get(owner)) and ran[0] == _fingerprint(owner):
            return ran[1]
        if origin := origin_of(owner):
            changed = {
                f"set later: {name}": value
                for name, value in public_attributes(owner).items()
                if origin.was_set_later(name, value) and name not in NOT_DECISIVE and name in state_of(owner)
            }
            return hasher._arguments(origin.target, origin.arguments | changed, place)
        state = hasher._state(owner, place)
        if (guessed := hasher._proven_arguments(owner, state, place)) is not None:
            return hasher._arguments(type(owner), guessed, place)
        return {"whole state": state}

    def _state(self, owner: object, place: str) -> Any:
        attributes = self.value(_decisive(state_of(owner)), place)
        return attributes if is_transparent(owner) else [attributes, self._opaque(owner, place)]

    def _arguments(self, target: Any, given: Mapping[str, Any], place: str) -> Any:
        parameters = parameters_of(target)
        filled = {name: one.default for name, one in parameters.items() if one.default is not one.empty} | dict(given)
        for name, parameter in parameters.items():
            if type(filled.get(name)) is int and _wants_float(parameter.annotation):
                filled[name] = float(filled[name])
        return self.value(_decisive(filled), place)

    def _proven_arguments(self, owner: object, state: Any, place: str) -> dict[str, Any] | None:
        """The attributes that are named after parameters, if an object built from them has the very same state.

        That gives an object from a notebook the id that the same class gets from a config.
        """
        if _is_foreign(owner) and not hasattr(owner, "detect"):
            return None
        own = state_of(owner)
        guessed = {name: own[key] for name in parameters_of(type(owner)) for key in (f"_{name}", name) if key in own}
        try:
            twin = self._state(type(owner)(**guessed), place)
        except Exception:
            return None
        return guessed if twin == state else None

    def value(self, value: Any, place: str) -> Any:
        """`place` names the value in an error."""
        if isinstance(value, enum.Enum):
            return [type(value).__qualname__, value.name, self.value(value.value, place)]
        if isinstance(value, np.ndarray | np.generic):
            return self._array(value, place)
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, str | PurePath):
            return content_or_text(str(value))
        if id(value) in self._open:
            return {"cycle": len(self._open) - self._open.index(id(value))}
        self._open.append(id(value))
        try:
            return self._compound(value, place)
        except RecursionError:
            raise Unhashable(place[:200], value) from None
        finally:
            self._open.pop()

    def _array(self, value: Any, place: str) -> Any:
        if value.dtype.hasobject:
            return {"array": self.value(value.tolist(), place)}
        if isinstance(value, np.int64 | np.float64 | np.bool_ | np.str_):
            return self.value(value.item(), place)
        return {"array": [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]}

    def _compound(self, value: Any, place: str) -> Any:
        if isinstance(value, HostedChat) and value.stand_in:
            # Methods ask a stand-in differently. A local model is one by its name, and a hosted one by the user's word.
            return value.identity | {"stand_in": True}
        if isinstance(value, ModelClient):
            return value.identity
        if not _is_foreign(value) and not isinstance(value, type | types.FunctionType):
            return self._object(value, place)
        if isinstance(value, Mapping):
            if all(isinstance(key, str) for key in value):
                public = (key for key in value if not (SECRET_NAME.search(key) and isinstance(value[key], str | None)))
                return {key: self.value(value[key], f"{place}.{key}") for key in public}
            return {"pairs": sorted((self.value(pair, place) for pair in value.items()), key=digest)}
        if isinstance(value, SEQUENCES):
            return [self.value(part, f"{place}[{at}]") for at, part in enumerate(value)]
        if isinstance(value, set | frozenset):
            return {"set": sorted((self.value(part, place) for part in value), key=digest)}
        if (parts := parts_of_known(value)) is not None:
            return {type(value).__name__: self.value(parts, place)}
        if isinstance(value, type | types.FunctionType):
            return [value.__module__, value.__qualname__, self.code(value), {}]
        if isinstance(value, types.ModuleType):
            return {"module": [value.__name__, [] if is_library(value.__name__) else source_hashes(value.__name__)]}
        if origin_of(value) or hasattr(value, "detect"):
            return self._object(value, place)
        return self._opaque(value, place)

    def _object(self, value: Any, place: str) -> Any:
        kind = type(value)
        named = [kind.__module__, kind.__qualname__, self.code(kind, vouches(value)), self.settings(value, place)]
        version, prompts = getattr(value, "version", None), getattr(value, "prompts", None)
        return named if version is None and prompts is None else [*named, self.value([version, prompts], place)]

    def _opaque(self, value: Any, place: str) -> Any:
        """A library's object counts by what pickle would store of it."""
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:
            if self.lenient:
                return {"unhashed": type(value).__qualname__}
            raise Unhashable(place, value) from None
        if isinstance(reduced, str):
            return {"named": [getattr(value, "__module__", ""), reduced]}
        parts = [list(part) if isinstance(part, Iterator) else part for part in reduced[1:]]
        return {type(value).__qualname__: self.value(parts, place)}

    def code(self, named: Any, vouched: bool = False) -> list[Any]:
        """A class's or function's source files. Code that is in no file as it runs counts with all that it uses."""
        bases = [one for one in getattr(named, "__mro__", [named]) if one is named or not is_library_code(one)]
        found = source_hashes(named.__module__ or "")
        for one in bases:
            home = one.__module__ or ""
            if one is not named and home != named.__module__:
                found += [part for part in source_hashes(home) if part not in found]
            if is_library_code(one) and not getattr(one, "__closure__", None):
                continue
            importable = home != "__main__" and "<" not in one.__qualname__ and file_of(home)
            functions = [function for function in functions_of(one) if not is_generated(function)]
            if not (importable and all(is_library_code(own) or is_as_in_file(own) for own in functions)):
                found.append(digest(self._made_lenient(vouched)._live_code(one)))
        return found

    def _live_code(self, named: Any) -> Any:
        place = named.__qualname__
        if isinstance(named, type):
            members = {name: one for name, one in vars(named).items() if not is_machinery(name, one)}
            self._open.append(id(named))
            try:
                return self.value(_decisive(members), place)
            finally:
                self._open.pop()
        cells = [cell_content(cell) for cell in named.__closure__ or ()]
        used = {name: named.__globals__[name] for name in names_used(named.__code__) if name in named.__globals__}
        if is_library_code(named):
            return self._made_lenient(True).value(cells, place)
        # Where there is a file, its hash stands for a global that can't be hashed, such as a loaded model.
        hasher = self._made_lenient(file_of(named.__module__ or "") is not None)
        # A global that names a folder is often the project's own, which every run changes.
        used = {name: [os.fsencode(one)] if names_folder(one) else one for name, one in used.items()}
        bound = self.value([named.__defaults__, named.__kwdefaults__, cells], place)
        return [instructions(named.__code__), bound, hasher.value(used, place)]


def _is_foreign(value: object) -> bool:
    """Whether its class is Python's or an installed library's, and so neither the user's nor guibench's."""
    return is_library_code(type(value)) and not is_own(type(value).__module__)


def _declares_identity(owner: object) -> bool:
    """A library may mean something else by the word, as numpy's functions do."""
    if _is_foreign(owner) and "identity" not in getattr(owner, "__dict__", {}):
        return False
    return isinstance(getattr(owner, "identity", None), Mapping | str | PurePath)


def _decisive(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name.lstrip("_") not in NOT_DECISIVE}


def _wants_float(annotation: Any) -> bool:
    """As a config's 1 becomes 1.0 for such a parameter."""
    words = set(re.findall(r"\w+", annotation.__name__ if annotation is float else str(annotation)))
    return "float" in words and words <= {"float", "None", "typing", "Optional"}
