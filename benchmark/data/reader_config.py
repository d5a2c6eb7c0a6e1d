"""How a data set object was read, as the config from which a verifier can read it too."""

from pathlib import PurePath
from typing import Any

from benchmark.origins import origin_of


def reader_config(data: object) -> dict[str, Any] | None:
    """None unless the data is just what one of guibench's readers gave."""
    origin = origin_of(data)
    if not (origin and origin.target.__module__.startswith("benchmark.data.")):
        return None
    options = {key: _as_yaml(value) for key, value in origin.arguments.items()}
    return {"_target_": f"benchmark.data.{origin.target.__name__}", **options}


def _as_yaml(value: Any) -> Any:
    if isinstance(value, list | tuple | set):
        return [_as_yaml(part) for part in value]
    return str(value) if isinstance(value, PurePath) else value
