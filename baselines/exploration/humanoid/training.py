"""Training Humanoid's network on demonstrations."""

import logging
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from baselines.exploration.humanoid.frames import (
    EVENT_TYPES,
    HEIGHT,
    HISTORY,
    WIDTH,
    blank_frame,
    event_type,
    frame,
    heat,
)
from baselines.exploration.humanoid.network import Network
from benchmark.errors import InputError
from benchmark.files import replacing
from benchmark.interaction import Action, Demonstration, State

log = logging.getLogger(__name__)

RUN = 8
"""Consecutive steps that are trained on together, since their windows share frames."""
CHECKPOINT_EVERY = 100
_VALIDATION_RUNS = 8
_TEXT_DEMONSTRATIONS = 500

Steps = Sequence[tuple[State, Action]]


def train(
    demonstrations: Sequence[Demonstration],
    val: Sequence[Demonstration],
    file: Path,
    *,
    updates: int,
    batch_size: int,
    learning_rate: float,
    device: Any,
) -> None:
    """Write the trained weights to `file`. Training that was stopped goes on from its last checkpoint."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = Network().to(device)
    optimiser = torch.optim.AdamW(network.parameters(), learning_rate, fused=True)
    checkpoint, done = file.with_name("checkpoint.pt"), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["updates"]
    steps_of = lru_cache(maxsize=64)(lambda demonstration: demonstration.steps())
    for update in range(done, updates):
        rng, runs = np.random.default_rng(update), math.ceil(batch_size / RUN)
        optimiser.param_groups[0]["lr"] = learning_rate * min((update + 1) / 10, 1, 3 * (1 - update / updates))
        optimiser.zero_grad()
        for _ in range(runs):
            loss = _loss(network, *_draw(demonstrations, steps_of, rng)) / runs
            loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        if (update + 1) % CHECKPOINT_EVERY == 0:
            log.info("Humanoid: update %d of %d", update + 1, updates)
            _save(
                {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "updates": update + 1},
                checkpoint,
            )
    with torch.no_grad():
        if val:
            rng = np.random.default_rng(0)
            losses = [float(_loss(network, *_draw(val, steps_of, rng))) for _ in range(_VALIDATION_RUNS)]
            chance = math.log(WIDTH * HEIGHT * len(EVENT_TYPES))
            log.info("Humanoid: loss %.2f on held-out apps, where guessing gives %.2f", np.mean(losses), chance)
        typed = [
            (action.text, _outputs(network, steps, at, at + 1)[2][0].cpu())
            for steps in map(steps_of, demonstrations[:_TEXT_DEMONSTRATIONS])
            for at, (_, action) in enumerate(steps)
            if action.kind == "input"
        ]
    _save({"network": network.state_dict(), "typed": typed}, file)
    checkpoint.unlink(missing_ok=True)


def _draw(demonstrations: Sequence[Demonstration], steps_of: Any, rng: np.random.Generator) -> tuple[Steps, int, int]:
    for index in rng.permutation(len(demonstrations)):
        if steps := steps_of(demonstrations[index]):
            start = int(rng.integers(max(len(steps) - RUN, 0) + 1))
            return steps, start, min(start + RUN, len(steps))
    raise InputError("No demonstration has a gesture with a view tree. Check train_dataset.root.")


def _outputs(network: Network, steps: Steps, start: int, end: int) -> tuple[Any, Any, Any]:
    """The network's outputs for each of the steps from `start` to `end`."""
    past = [frame(*steps[at]) if at >= 0 else blank_frame() for at in range(start - HISTORY, end - 1)]
    frames = np.stack([*past, *(frame(state) for state, _ in steps[start:end])])
    encoded = network.encode(torch.from_numpy(frames).to(network.types.weight.device))
    return network(encoded[torch.tensor([[*range(at, at + HISTORY), len(past) + at] for at in range(end - start)])])


def _loss(network: Network, steps: Steps, start: int, end: int) -> Any:
    places, types, _ = _outputs(network, steps, start, end)
    wanted = torch.from_numpy(np.stack([heat(*step) for step in steps[start:end]])).flatten(1).to(places.device)
    kinds = torch.tensor([event_type(action) for _, action in steps[start:end]], device=places.device)
    where = functional.cross_entropy(places.flatten(1), wanted / wanted.sum(dim=1, keepdim=True))
    return where + functional.cross_entropy(types, kinds)


def _save(content: dict[str, Any], path: Path) -> None:
    with replacing(path) as file:
        torch.save(content, file)
