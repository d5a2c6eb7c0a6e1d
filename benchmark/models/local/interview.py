"""A form as an interview, which is how a local model fills one in.

Small models answer a plain question far better than they write JSON. So each field is asked in turn, in one
conversation, and its answer is held to a grammar. A form made only of sub-forms becomes one conversation for each,
and those run side by side.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from benchmark.models.replies import LEAD

DEFAULT_LENGTH = 300
DEFAULT_ITEMS = 12
SEPARATOR = r", |\n[0-9]{1,2}\. |\n- "


@dataclass(frozen=True)
class Question:
    """One field of a strict JSON schema."""

    name: str
    schema: dict[str, Any]

    @property
    def text(self) -> str:
        return self.schema.get("description") or f"Give the {self.name.replace('_', ' ')}."

    @property
    def lead(self) -> str:
        return self.schema.get(LEAD, "")

    @property
    def is_yes_or_no(self) -> bool:
        bounds = self.schema["type"] == "number" and (self.schema.get("minimum"), self.schema.get("maximum"))
        return self.schema["type"] == "boolean" or bounds == (0, 1)

    @property
    def regex(self) -> str | None:
        """The answer's pattern where it is words or a list of words. Any other answer is JSON."""
        if self.schema["type"] == "string":
            return " ?" + _words(self.schema, r"[^\n.?!]", r"[\p{L}\d\x22]") + r"[.?!]?"
        if self.schema["type"] == "array" and self.schema["items"].get("type") == "string":
            item, more = (
                _words(self.schema["items"], r"[^\n.,:;]", r"\p{L}"),
                self.schema.get("maxItems", DEFAULT_ITEMS) - 1,
            )
            return rf" ?(1\. |- )?{item}(({SEPARATOR}){item}){{0,{more}}}\.?"
        return None

    def value(self, answer: str) -> Any:
        if self.regex is None:
            return json.loads(answer)
        if self.schema["type"] == "string":
            return (self.lead + answer).strip().removesuffix(".")
        separator = SEPARATOR if "enum" in self.schema["items"] else rf"{SEPARATOR}|\band\b"
        items = [item.strip() for item in re.split(separator, re.sub(r"^ ?(1\. |- )|\.$", "", answer))]
        return [item for item in dict.fromkeys(items) if item and item.lower() not in {"none", "nothing"}]


def _words(schema: dict[str, Any], character: str, first: str) -> str:
    if "enum" in schema:
        return "(" + "|".join(re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", option) for option in schema["enum"]) + ")"
    # Past its length an answer may still finish the word that it is in.
    return rf"{first}{character}{{0,{schema.get('maxLength', DEFAULT_LENGTH)}}}\p{{L}}{{0,15}}"


@dataclass
class Conversation:
    opening: str
    questions: list[Question]
    said: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def about(cls, prompt: str, form: dict[str, Any]) -> "Conversation":
        opening = "\n".join(part for part in (prompt, form.get("description")) if part)
        # A field that allows several types has none of its own, and is answered in JSON.
        fields = form["properties"].items()
        return cls(opening, [Question(name, {"type": None} | schema) for name, schema in fields])

    @property
    def pending(self) -> Question | None:
        return self.questions[len(self.said)] if len(self.said) < len(self.questions) else None

    def turns(self) -> list[str]:
        """The user's and the model's words in turn, up to the pending question."""
        turns = [f"{self.opening}\n{self.questions[0].text}".lstrip()]
        for answer, following in zip(self.said, self.questions[1:], strict=False):
            turns += [answer, following.text]
        return turns

    def record(self, text: str, yes: float) -> None:
        """Take the answer to the pending question: its words, and the probability that they begin with Yes."""
        question = self.questions[len(self.said)]
        if question.is_yes_or_no:
            self.said.append("Yes." if yes >= 0.5 else "No.")
            self.values[question.name] = yes >= 0.5 if question.schema["type"] == "boolean" else round(yes, 4)
        else:
            self.said.append((question.lead + text).strip())
            self.values[question.name] = question.value(text)


class Interview:
    def __init__(self, prompt: str, schema: dict[str, Any]) -> None:
        fields = schema["properties"]
        self._parts = list(fields) if fields and all("properties" in part for part in fields.values()) else []
        forms = list(fields.values()) if self._parts else [schema]
        self._conversations = [Conversation.about(prompt, form) for form in forms]

    def pending(self) -> list[tuple[Conversation, Question]]:
        return [(talk, question) for talk in self._conversations if (question := talk.pending)]

    def filled(self) -> dict[str, Any]:
        values = [talk.values for talk in self._conversations]
        return dict(zip(self._parts, values, strict=True)) if self._parts else values[0]
