"""Module I: what the app is, and what the screenshot shows. The numbers are those of the paper's prompts."""

from baselines.detection.orienter.dialogue import Dialogue, Fields
from benchmark.types import App

MAX_PAGE_LENGTH = 6000


def read_store_page(talk: Dialogue, app: App) -> None:
    """PI.1. The call holds nothing of the scene, so the cache makes it once for each app."""
    if not (app.name or app.genres or app.tags or app.description):
        return
    page = {"name": app.name, "genres": app.genres, "tags": app.tags, "description": app.description[:MAX_PAGE_LENGTH]}
    reply = talk.ask("global_context", _texts(talk, "global_context"), images=[], page=page)
    talk.known["app"] = page | reply.model_dump()


def read_view(talk: Dialogue) -> None:
    """PI.2."""
    talk.known["view"] = talk.ask("local_context", _texts(talk, "local_context"))


def _texts(talk: Dialogue, step: str) -> Fields:
    return talk.fields(step, dict.fromkeys(talk.prompts.questions[step], str))
