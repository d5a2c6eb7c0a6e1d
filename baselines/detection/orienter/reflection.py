"""The second half of module II: checking the grounder's work, and deciding what to describe again."""

from collections import defaultdict
from collections.abc import Sequence

from PIL.Image import Image

from baselines.detection.orienter.candidates import Candidate, Sighting
from baselines.detection.orienter.dialogue import Dialogue, Fields, Part
from baselines.detection.orienter.pictures import crop, enlarged, glimpse
from benchmark.data import draw_boxes
from benchmark.models import Probability
from benchmark.types import Box


def verify(talk: Dialogue, candidates: Sequence[Candidate]) -> None:
    """PII.5: each box is cut out, and held against the scene and the descriptions that led to it."""
    claims: dict[Box, list[tuple[Candidate, Sighting]]] = defaultdict(list)
    for one in candidates:
        for sighting in one.sightings:
            claims[sighting.box].append((one, sighting))
    for box, claimed in claims.items():
        images = _evidence(talk, box)
        with_scene = len(images) > 1
        parts = []
        for one, _ in claimed:
            opening = f"It was sought as {one.description!r}." if with_scene and not talk.full else ""
            parts.append(Part(one, _verdict(talk, "verification", "matches", one), opening))
        replies = talk.ask_each("verification", parts, images, with_scene=with_scene, box=box)
        for (_, sighting), reply in zip(claimed, replies, strict=True):
            sighting.verified, sighting.seen = reply.matches, getattr(reply, "seen", "")


def _evidence(talk: Dialogue, box: Box) -> list[Image]:
    cut_out = crop(talk.scene, box)
    if talk.full:
        return [enlarged(cut_out), draw_boxes(talk.scene, [box], [""])]
    if talk.lmm.stand_in:
        # It can't tell two pictures apart, and answers by chance.
        return [glimpse(cut_out)]
    return [cut_out, talk.scene]


def reflect_on_misses(talk: Dialogue, missed: Sequence[Candidate], everything: Sequence[Candidate]) -> None:
    """PII.6: whether each candidate that was not found is there after all, or was imagined."""
    if not missed:
        return
    found = [(sighting.box, one.name) for one in everything for sighting in one.sightings]
    marked = draw_boxes(talk.scene, [box for box, _ in found], [name for _, name in found])
    if talk.full:
        images = [talk.scene, marked]
    elif talk.lmm.stand_in:
        images = [glimpse(marked)]
    else:
        images = [marked]
    parts = [Part(one, _verdict(talk, "misses", "present", one)) for one in missed]
    for one, reply in zip(missed, talk.ask_each("misses", parts, images), strict=True):
        one.present, one.seen = reply.present >= 0.5, getattr(reply, "seen", "")


def advise(talk: Dialogue, doubted: Sequence[Candidate], everything: Sequence[Candidate]) -> list[Candidate]:
    """PII.7: of the candidates on which the model and the grounder disagree, those worth another attempt."""
    parts = []
    for one in doubted:
        if talk.full:
            parts.append(Part(one, talk.fields("advisor", {"advice": str, "concern": Probability}, name=one.name)))
        else:
            outcome = "its boxes show other things." if one.sightings else "no box was found."
            fields = talk.fields("advisor", {"concern": Probability, "advice": str}, name=one.name)
            parts.append(Part(one, fields, f"The {one.name} was sought as {one.description!r}, but {outcome}"))
    replies = talk.ask_each("advisor", parts, confirmed=[one for one in everything if one.confirmed])
    for one, reply in zip(doubted, replies, strict=True):
        one.advice = reply.advice
    return [one for one, reply in zip(doubted, replies, strict=True) if reply.concern >= 0.5]


def _verdict(talk: Dialogue, step: str, question: str, candidate: Candidate) -> Fields:
    """A yes-or-no question. With the full prompts the model first says what it sees, for the advisor to read."""
    kinds = {"seen": str, question: Probability} if talk.full else {question: Probability}
    return talk.fields(step, kinds, name=candidate.name, description=candidate.description)
