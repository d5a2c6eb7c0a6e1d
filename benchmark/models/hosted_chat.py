"""A chat model behind an OpenAI-compatible endpoint."""

import json
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from cachetools import LRUCache, cachedmethod
from PIL.Image import Image

from benchmark.errors import InputError, SampleError, StopRun
from benchmark.models.chat import ChatModel, Request, TextRequest
from benchmark.models.endpoint import Endpoint
from benchmark.models.replies import LEAD, parse_reply, without
from benchmark.types import Usage

MAX_TOKEN_COUNT = 10**9
FORM_WORDING = (
    "Answer with one JSON object and nothing else. It must follow the JSON schema below, in which each description "
    "is the question for that field. Where a yes-or-no question wants a number, give the probability of yes."
)
REPAIR_WORDING = "That reply can't be used: {problem}. Answer again, with the JSON object alone."


class HostedChat(ChatModel):
    """Every provider's differences are arguments; `conf/lmm/compatible.yaml` explains each."""

    def __init__(
        self,
        model: str,
        base_url: str,
        api_key_env: str | None = None,
        price: Mapping[str, float | None] | None = None,
        max_dollars: float | None = None,
        temperature: float | None = 0,
        max_tokens: int = 4096,
        max_tokens_field: str = "max_tokens",
        send_seed: bool = True,
        send_schema: bool = True,
        unsupported_keywords: Sequence[str] = (),
        image_detail: str | None = None,
        vision: Mapping[str, Any] | None = None,
        extra_body: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        concurrency: int = 4,
        retries: int = 5,
        max_wait: float = 60,
        timeout: float = 300,
        stand_in: bool = False,
    ) -> None:
        self.endpoint = Endpoint(
            "lmm",
            base_url,
            api_key_env,
            headers=headers,
            concurrency=concurrency,
            retries=retries,
            max_wait=max_wait,
            timeout=timeout,
        )
        rates = [(price or {}).get(side) for side in ("input", "output")]
        if not all(rate is None or (isinstance(rate, int | float) and rate >= 0) for rate in rates):
            raise InputError(f"lmm.price: {rates} are not prices. Give dollars per million tokens, as plain numbers.")
        self.price = None if None in rates else rates
        if max_dollars is not None and self.price is None:
            raise InputError(
                f"lmm.max_dollars needs the price of {model}. "
                "Give lmm.price.input and lmm.price.output, in dollars per million tokens."
            )
        self.max_dollars, self.send_seed, self.send_schema = max_dollars, send_seed, send_schema
        self.unsupported_keywords, self.image_detail = list(unsupported_keywords), image_detail
        self.parameters = {max_tokens_field: max_tokens, **(extra_body or {})}
        self._urls, self._urls_lock = LRUCache[str, str](8 * concurrency), threading.Lock()
        identity = {
            "endpoint": self.endpoint.base_url,
            "model": str(model),
            "parameters": self.parameters,
            "sent": [send_seed, send_schema, self.unsupported_keywords, image_detail],
            "wording": [FORM_WORDING, REPAIR_WORDING],
        }
        super().__init__(
            str(model), identity, vision=vision, temperature=temperature, concurrency=concurrency, stand_in=stand_in
        )

    def check(self) -> None:
        self.endpoint.check()

    def price_of(self, usage: Usage) -> float | None:
        # A server that counts no tokens has not answered for free.
        if self.price is None or (any(self.price) and usage.calls and not (usage.input_tokens or usage.output_tokens)):
            return None
        return (usage.input_tokens * (self.price[0] or 0) + usage.output_tokens * (self.price[1] or 0)) / 1e6

    def _reply(self, request: Request, usage: Usage) -> list[str]:
        detail = {"detail": self.image_detail} if self.image_detail else {}
        pictures = [
            {"type": "image_url", "image_url": {"url": self._data_url(image, digest), **detail}}
            for image, digest in zip(request.images, request.digests, strict=True)
        ]
        # The schema is in the prompt too, because some services ignore `response_format` without saying so.
        schema = json.dumps(without(request.schema, [LEAD]), ensure_ascii=False)
        text = f"{request.prompt}\n\n{FORM_WORDING}\n{schema}"
        messages: list[dict[str, Any]] = [{"role": "user", "content": [*pictures, {"type": "text", "text": text}]}]
        if request.system:
            messages.insert(0, {"role": "system", "content": request.system})
        replies: list[str] = []
        for _ in ("first attempt", "repair"):
            replies.append(self._complete(messages, request, usage))
            try:
                parse_reply(replies[-1], request.form)
                return replies
            except ValueError as error:
                problem = str(error)
            messages += [
                {"role": "assistant", "content": replies[-1][:20_000] or "(nothing)"},
                {"role": "user", "content": REPAIR_WORDING.format(problem=problem)},
            ]
        raise SampleError(f"{self.name}'s reply was invalid, also after a repair: {problem}", "invalid", replies)

    @cachedmethod(lambda self: self._urls, key=lambda self, image, digest: digest, lock=lambda self: self._urls_lock)
    def _data_url(self, image: Image, digest: str) -> str:
        """A scene is sent with most of its calls, and encoding it takes longer than the rest of a call's own work."""
        return self.vision.data_url(image)

    def _text(self, request: TextRequest, usage: Usage) -> str:
        return self._complete([{"role": "user", "content": request.prompt}], request, usage)

    def _complete(self, messages: list[dict[str, Any]], request: Request | TextRequest, usage: Usage) -> str:
        body: dict[str, Any] = {"model": self.name, "messages": messages}
        if self.temperature is not None:
            body["temperature"] = request.temperature if isinstance(request, TextRequest) else self.temperature
        if self.send_seed and request.seed is not None:
            body["seed"] = request.seed
        if self.send_schema and isinstance(request, Request):
            schema = without(request.schema, [LEAD, *self.unsupported_keywords])
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            }

        def post(client: Any) -> str:
            self._hold_to_cap()
            # The typed method would walk the whole request again, and build objects that odd replies don't fit.
            return client.post("/chat/completions", body=body | self.parameters, cast_to=str)

        return self._content(self.endpoint.redact(self.endpoint.send(post, usage)), usage)

    def _hold_to_cap(self) -> None:
        if self.max_dollars is None:
            return
        if self.spent.dollars is None:
            raise StopRun(
                f"{self.endpoint.base_url} answered without counting tokens, so the cap can't be kept. "
                "Give lmm.max_dollars=null, and bound the run with limit=N."
            )
        if self.spent.dollars >= self.max_dollars:
            raise StopRun(
                f"${self.spent.dollars:.4f} is spent, which reaches the cap of ${self.max_dollars:g}. "
                "Raise lmm.max_dollars, or run again to spend as much again."
            )

    def _content(self, response: str, usage: Usage) -> str:
        """The reply's text. A refusal or a cut-off reply must never pass for an answer that lists nothing."""
        try:
            completion = json.loads(response)
            read, written, total = (_tokens(completion, kind) for kind in ("prompt", "completion", "total"))
            usage.input_tokens += read
            # Some services leave thinking out of the completion tokens, but bill it and put it in the total.
            usage.output_tokens += max(written, total - read)
            choice = (completion["choices"] or [{}])[0]
            message, finish = choice.get("message") or {}, choice.get("finish_reason")
            content, refusal = message.get("content"), message.get("refusal")
            if isinstance(content, list):
                content = "".join(part.get("text") or "" for part in content)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
            raise SampleError(
                f"{self.endpoint.base_url} did not answer with a chat completion. Check lmm.base_url.",
                "service",
                [response[:2000]],
            ) from None
        if finish == "length":
            raise SampleError(
                f"{self.name}'s reply was cut off. Raise lmm.max_tokens.", "truncated", [str(content or "")]
            )
        if refusal or finish == "content_filter" or not isinstance(content, str):
            raise SampleError(f"{self.name} refused: {str(refusal or finish or 'no message')[:300]}", "refused")
        # JSON can hold half of a surrogate pair, which no later request could.
        return content.encode(errors="replace").decode()


def _tokens(completion: dict[str, Any], kind: str) -> int:
    count = int((completion.get("usage") or {}).get(f"{kind}_tokens") or 0)
    if count > MAX_TOKEN_COUNT:
        raise ValueError
    return max(count, 0)
