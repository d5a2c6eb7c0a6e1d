"""The forms that a chat model fills in, and the reading of its replies."""

import json
import re
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

Form = TypeVar("Form", bound=BaseModel)
Schema = dict[str, Any]

LEAD = "lead"
"""A schema keyword of our own, which no service is sent."""
MAX_REPLY_LENGTH = 1_000_000
MAX_OPENING_BRACKETS = 200
"""How many `{` or `[` in the prose around the JSON are tried as its start."""
_THOUGHT_START = re.compile(r"<(?:think|thinking|thought)>|\[THINK\]")
_THOUGHT_END = re.compile(r"</(?:think|thinking|thought)>|\[/THINK\]")

Probability = Annotated[float, Field(ge=0, le=1)]
"""The probability that the answer to the field's yes-or-no question is yes.

A hosted model states it. A local model's is read from its odds for the words Yes and No.
"""


def question(text: str, length: int | None = None, items: int | None = None, lead: str | None = None) -> Any:
    """A form's field, asked as `text`.

    `length` (characters of a text, or of each text in a list) and `items` guide the model and bound constrained
    decoding. A longer reply is still valid. A local model's answer is begun for it with the words `lead`, which are
    part of a text but not of a list.
    """
    return Field(json_schema_extra=wording_of(text, length, items, lead))


def wording_of(text: str, length: int | None = None, items: int | None = None, lead: str | None = None) -> Schema:
    """What `question` adds to a field's schema."""
    words: Schema = {"description": text, "maxLength": length, "maxItems": items, LEAD: lead}
    return {key: value for key, value in words.items() if value}


@lru_cache(maxsize=1024)
def _plain_schema(form: type[BaseModel]) -> Schema:
    return form.model_json_schema()


def strict_schema(form: type[BaseModel], wording: Schema | None = None) -> Schema:
    """The form's JSON schema as strict services want it: no references, every field required, no other allowed."""
    root = _plain_schema(form)

    def strict(node: Schema, words: Schema) -> Schema:
        if "$ref" in node:
            node = root["$defs"][node["$ref"].rpartition("/")[2]] | node
        node = {key: value for key, value in node.items() if key not in {"$ref", "$defs", "title", "default"}}
        node |= {key: value for key, value in words.items() if key != "properties"}
        if "items" in node:
            node["items"] = strict(node["items"], {"maxLength": node.pop("maxLength")} if "maxLength" in node else {})
        for key in node.keys() & {"anyOf", "prefixItems"}:
            node[key] = [strict(option, {}) for option in node[key]]
        if "properties" in node:
            inner = words.get("properties", {})
            node["properties"] = {
                name: strict(field, inner.get(name, {})) for name, field in node["properties"].items()
            }
            node |= {"required": list(node["properties"]), "additionalProperties": False}
        return node

    return strict(root, wording or {})


def without(schema: Any, keywords: Collection[str]) -> Any:
    """The schema without those keywords. A field may still have the name of one."""
    if isinstance(schema, list):
        return [without(part, keywords) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: {name: without(field, keywords) for name, field in value.items()}
        if key == "properties"
        else without(value, keywords)
        for key, value in schema.items()
        if key not in keywords
    }


def parse_reply(text: str, form: type[Form]) -> Form:
    """The form in a reply that may wrap it in thoughts, prose or a code fence. `ValueError` says what is wrong."""
    if len(text) > MAX_REPLY_LENGTH:
        raise ValueError(f"the reply is longer than {MAX_REPLY_LENGTH:,} characters")
    problem = "the reply holds no complete JSON object"
    values = _json_values(text if text.lstrip().startswith("{") and is_json(text) else without_thoughts(text))
    if len(values) == 1 and isinstance(values[0], list) and len(form.model_fields) == 1:
        # Models often answer a form that is one list with the bare list.
        values = [dict.fromkeys(form.model_fields, values[0])]
    for value in reversed(values):
        try:
            return form.model_validate(value)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc'])) or 'reply'}: {fault['msg']}" for fault in error.errors()[:5])
            problem = "; ".join(faults) if isinstance(value, dict) else problem
    raise ValueError(problem)


def without_thoughts(reply: str) -> str:
    """What follows a reply's thoughts, which may hold drafts. A thought that never ends leaves no answer."""
    # The opening tag is often part of the prompt.
    return _THOUGHT_START.split(_THOUGHT_END.split(reply)[-1])[0]


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _json_values(text: str) -> list[Any]:
    """The outermost JSON objects and arrays. Nothing is taken from inside one that is broken or cut off."""
    decoder, opening = json.JSONDecoder(strict=False), re.compile(r"[{\[]")
    values: list[Any] = []
    position = 0
    for _ in range(MAX_OPENING_BRACKETS):
        if not (start := opening.search(text, position)):
            break
        try:
            value, position = decoder.raw_decode(text, start.start())
            # An escape may be half of a surrogate pair, which no later prompt could hold.
            values.append(json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace")))
        except json.JSONDecodeError as error:
            if error.pos > start.end() and '"' in text[start.end() : error.pos]:
                return []
            position = start.end()
        except (RecursionError, ValueError):
            return []
    return values
