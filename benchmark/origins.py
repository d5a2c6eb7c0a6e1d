"""What an object was built from, for as long as the object lives. Run ids and stored configs are made from it."""

import functools
import inspect
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
V = TypeVar("V")


class ByObject(Generic[V]):
    """A value for each object, which neither keeps the object alive nor needs it to be hashable."""

    def __init__(self) -> None:
        self._values: dict[int, V] = {}

    def get(self, owner: object) -> V | None:
        return self._values.get(id(owner))

    def put(self, owner: object, value: V) -> None:
        """An object that takes no weak reference is not kept."""
        with suppress(TypeError):
            if id(owner) not in self._values:
                weakref.finalize(owner, self._values.pop, id(owner), None)
            self._values[id(owner)] = value


class Origin(NamedTuple):
    target: Callable[..., Any]
    arguments: dict[str, Any]
    """As given, by name."""
    attributes: dict[str, str]
    """A mark for each public attribute's value when the object was built."""

    def was_set_later(self, name: str, value: Any) -> bool:
        return self.attributes.get(name) != _mark(value)


def _mark(value: Any) -> str:
    """The value itself may refer to its owner, which would then never be freed."""
    return repr(value) if isinstance(value, str | int | float | None) else f"object {id(value)}"


_origins = ByObject[Origin]()
origin_of = _origins.get


def remember(made: object, target: Callable[..., Any], arguments: Mapping[str, Any]) -> None:
    attributes = {name: _mark(value) for name, value in public_attributes(made).items()}
    _origins.put(made, Origin(target, dict(arguments), attributes))


def public_attributes(owner: object) -> dict[str, Any]:
    return {name: value for name, value in getattr(owner, "__dict__", {}).items() if not name.startswith("_")}


def remembers_arguments(function: F) -> F:
    """Decorate an `__init__`, or a function that makes an object, so that the object's origin is known."""

    @functools.wraps(function)
    def remembering(*args: Any, **kwargs: Any) -> Any:
        made = function(*args, **kwargs)
        if function.__name__ != "__init__":
            remember(made, remembering, dict(zip(parameters_of(function), args, strict=False)) | kwargs)
        elif (kind := type(args[0])).__init__ is remembering:
            remember(args[0], kind, dict(zip(parameters_of(kind), args[1:], strict=False)) | kwargs)
        return made

    return cast(F, remembering)


def parameters_of(target: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """The named parameters, positional ones first. A class that takes `**options` also takes its bases' parameters."""
    functions = [target]
    if isinstance(target, type):
        functions = [vars(base)["__init__"] for base in target.__mro__[:-1] if "__init__" in vars(base)]
    positional: dict[str, inspect.Parameter] = {}
    keywords: dict[str, inspect.Parameter] = {}
    for function in functions:
        try:
            own = list(inspect.signature(function).parameters.values())[int(isinstance(target, type)) :]
        except (TypeError, ValueError):
            break
        for one in own:
            if one.name not in positional | keywords and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
                (keywords if one.kind is one.KEYWORD_ONLY else positional)[one.name] = one
        if not any(one.kind is one.VAR_KEYWORD for one in own):
            break
    return positional | keywords
