"""Reading a chat completion: its text, and the signs that the service did not do as it was asked."""

import re
from typing import Any

from benchmark.errors import SampleError
from benchmark.models.replies import is_json

MOST_CHARACTERS_PER_TOKEN = 12


def text_of(completion: dict[str, Any], model: str, wants_json: bool) -> str:
    """The reply's text. A refusal or a cut-off reply must never pass for an answer that lists nothing."""
    try:
        choice = (completion["choices"] or [{}])[0]
        message, finish = choice.get("message") or {}, choice.get("finish_reason")
        content, refusal = message.get("content"), message.get("refusal")
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
    except (KeyError, TypeError, AttributeError):
        raise SampleError(f"{model}'s answer is not a chat completion. Check lmm.base_url.", "service") from None
    if finish == "length":
        raise SampleError(f"{model}'s reply was cut off. Raise lmm.max_tokens.", "truncated", [str(content or "")])
    thoughts = message.get("reasoning_content") or message.get("reasoning")
    if wants_json and not content and isinstance(thoughts, str) and is_json(thoughts):
        # LM Studio holds a thinking model to the schema from its first token, and files that under reasoning.
        content = thoughts
    if refusal or finish == "content_filter" or not isinstance(content, str):
        raise SampleError(f"{model} refused: {str(refusal or finish or 'no message')[:300]}", "refused")
    # JSON can hold half of a surrogate pair, which no later request could.
    return content.encode(errors="replace").decode()


def other_model(completion: dict[str, Any], model: str) -> str:
    """The model that the answer names, unless that is the one asked for, perhaps with a date, tag or folder."""
    served = completion.get("model")
    if not isinstance(served, str):
        return ""
    asked, named = (name.lower().rpartition("/")[2].removesuffix("-latest") for name in (model, served))
    same = re.fullmatch(rf"{re.escape(asked.partition(':')[0])}(-\d{{3,}}[\d-]*|[@:].*|\.gguf)?", named)
    return "" if same else served[:200]


def token_warnings(completion: dict[str, Any], model: str, characters: int, max_tokens: int) -> list[str]:
    """`characters` is the length of the prompt's text."""
    counts = completion.get("usage") or {}
    read, written = (int(counts.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion"))
    warnings = []
    if written > max_tokens:
        warnings.append(
            f"{model} wrote more tokens than lmm.max_tokens={max_tokens} allows, so the server ignores that limit. "
            "Check lmm.max_tokens_field."
        )
    if 0 < read < characters / MOST_CHARACTERS_PER_TOKEN:
        warnings.append(
            f"{model} read far fewer tokens than its prompt has, so the server may be cutting prompts short. "
            "Give it a longer context."
        )
    return warnings
