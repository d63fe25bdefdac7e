"""Trains a shape prior, and draws a test set from the models that it held out."""

import argparse
import os
import random
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

import samples
from network import Level, Network

WEIGHTS = Path(__file__).parent.parent / "worker/reconstruct/prior"
# As in network.h. A pixel's coverage falls off half as fast again.
LOGITS_PER_PIXEL = 3
COVERAGE_GAIN = 1.5
# The level lines of sight along which voxels' centres line up.
LINES = ((1, 0), (0, 1), (1, 1), (1, -1))
# The samples that each prior is shown, and its steps.
EFFORT = {"turntable": (2600, 6000), "one_view": (4000, 4000)}
BATCH = 4
RATE = 4e-3
DECAY = 0.05


def evaluate(network: Network, path: Path, chance: random.Random) -> Tensor:
    """The loss of one sample, and the IoU of its outlines from eye level."""
    records = np.fromfile(path, samples.RECORD)
    voxels = records["voxel"].astype(np.int64)

    def field(name: str) -> Tensor:
        return torch.from_numpy(records[name].astype(np.float32)) / 50

    flips, lift = np.zeros((2, 3), np.int64)
    if path.parent.parent.name == "turntable":
        # No feature tells its sides apart, so a mirror image is a sample too.
        flips[:2] = chance.choices((0, -1), k=2)
        lift[1:] = chance.choices(range(16), k=2)
    logits = network(field("features"), Level((voxels ^ flips) + lift))
    inside = torch.sigmoid(-LOGITS_PER_PIXEL * field("distance"))
    solid = cross_entropy(logits, inside, reduction="sum") / (inside.sum() + 50)

    # An outline shows the likeliest voxel of each line of sight.
    keys = np.concatenate(
        [
            ((voxels[:, 0] * dy - voxels[:, 1] * dx + 256) * 4 + k) * 256 + voxels[:, 2]
            for k, (dx, dy) in enumerate(LINES)
        ]
    )
    lines = torch.from_numpy(keys - keys.min())
    repeated = logits.detach().repeat(len(LINES))
    best = torch.full((int(lines.max()) + 1,), -1e9)
    best.scatter_reduce_(0, lines, repeated, "amax")
    chosen = torch.nonzero(repeated == best[lines])[:, 0]
    seen = COVERAGE_GAIN * logits[chosen % len(logits)]
    cover = field("cover").T.flatten()[chosen]
    outline = cross_entropy(seen, cover, reduction="sum") / (cover.sum() + 10)
    drawn = (0.5 + seen.detach() / (COVERAGE_GAIN * LOGITS_PER_PIXEL)).clamp(0, 1)
    iou = torch.minimum(drawn, cover).sum() / (torch.maximum(drawn, cover).sum() + 1)
    return torch.stack([solid + outline, iou])


def orthogonalised(matrix: Tensor) -> Tensor:
    """By Newton and Schulz's iteration, as the Muon optimiser does (Jordan, 2024)."""
    x = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = x.T @ x
        x = 3.4445 * x + x @ (-4.775 * gram + 2.0315 * gram @ gram)
    return x


def descend(network: Network, state: dict[str, Any], rate: float) -> None:
    """Muon for the weights, and RMSProp with momentum for the rest."""
    torch.nn.utils.clip_grad_norm_(network.parameters(), 2 * BATCH)
    with torch.no_grad():
        for name, values in network.named_parameters():
            mean, square = state.setdefault(name, torch.zeros(2, *values.shape))
            mean.lerp_(values.grad, 0.1)
            if values.dim() == 2 and values.shape[1] > 1:
                step = orthogonalised(values.grad.lerp(mean, 0.9))
                values.mul_(1 - rate * DECAY)
                values.sub_(step, alpha=0.2 * rate * len(values) ** 0.5)
            else:
                square.lerp_(values.grad**2, max(0.01, 1 / state["step"]))
                values.sub_(mean / (square.sqrt() + 1e-8), alpha=rate)
    network.zero_grad()


def train(learn: list[Path], check: list[Path], steps: int, saved: Path) -> Network:
    """Goes on from the checkpoint, if there is one."""
    torch.manual_seed(0)
    network = Network()
    state: dict[str, Any] = torch.load(saved) if saved.exists() else {"step": 0}
    if "network" in state:
        network.load_state_dict(state["network"])
    while state["step"] < steps:
        step = state["step"] = state["step"] + 1
        chance = random.Random(step)
        for path in chance.sample(learn, BATCH):
            evaluate(network, path, chance)[0].backward()
        descend(network, state, RATE * min(step / 30, 1, 1.6 * (1.01 - step / steps)))
        if step % 400 == 0 or step == steps:
            torch.save({**state, "network": network.state_dict()}, saved)
            with torch.no_grad():
                figures = [evaluate(network, p, random.Random(0)) for p in check]
            loss, iou = torch.stack(figures).mean(0)
            print(f"step {step}: held-out loss {loss:.4f}, IoU {iou:.4f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="its train/ keeps the samples")
    parser.add_argument("prior", choices=EFFORT)
    arguments = parser.parse_args()
    if "EYEBAKE_SAMPLES" not in os.environ:
        parser.error("set EYEBAKE_SAMPLES to the folder that holds models/")
    models = Path(os.environ["EYEBAKE_SAMPLES"]) / "models"
    prior, work = arguments.prior, arguments.build / "train" / arguments.prior
    drawer = samples.Drawer(arguments.build / "bin/draw_samples", prior)
    fitted, held_out = (samples.list_models(models, held) for held in (False, True))

    count, steps = EFFORT[prior]
    learn = drawer.draw_samples(fitted, range(count), work / "learn")
    check = drawer.draw_samples(held_out, range(count, count + 60), work / "check")
    network = train(learn, check, steps, work / "checkpoint.pt")
    (WEIGHTS / f"{prior}.bin").write_bytes(network.encode())
    drawer.draw_test_set(held_out, work / "held_out")
    print(f"wrote {WEIGHTS / prior}.bin, and a test set in {work / 'held_out'}")


if __name__ == "__main__":
    main()
