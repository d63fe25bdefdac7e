"""The sparse 3D U-Net of worker/reconstruct/prior/network.cc, for training."""

import itertools
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

FEATURES = 32
WIDTHS = (32, 32, 48, 64, 64)
HEAD_WIDTH = 16
BLOCK = 16
WEIGHT_STEP = 1 / 4096

CUBE = np.array(list(itertools.product((-1, 0, 1), repeat=3)))
CROSS = CUBE[[13, 4, 22, 10, 16, 12, 14]]
# For each number of taps, the tap that leads back from where each one leads.
OPPOSITE = {7: [0, 2, 1, 4, 3, 6, 5], 28: [*range(26, -1, -1), 27]}


class Level:
    """Voxels, their neighbours, and their places among their parents' children."""

    def __init__(self, voxels: Any, depth: int = 0) -> None:
        self.count = len(voxels)
        low, high = voxels.min(0) - 1, voxels.max(0) + 2
        high[0] = max(high[0], -low[0])
        low[0] = -high[0]
        size = high - low
        strides = np.array([size[1] * size[2], size[2], 1])
        places = (voxels - low) @ strides
        numbers = np.full(size.prod(), self.count)
        numbers[places] = np.arange(self.count)
        taps = places[:, None] + (CUBE if depth else CROSS) @ strides
        if depth:
            mirrored = places - (2 * voxels[:, 0] + 1) * strides[0]
            taps = np.column_stack([taps, mirrored])
        self.taps = torch.from_numpy(numbers[taps])
        if depth + 1 < len(WIDTHS):
            keys = (voxels >> 1) @ np.array([1 << 20, 1 << 10, 1])
            _, first, parents = np.unique(keys, return_index=True, return_inverse=True)
            self.slots = torch.from_numpy(8 * parents + (voxels & 1) @ [4, 2, 1])
            self.coarser: Level = Level(voxels[first] >> 1, depth + 1)


def gathered(x: Tensor, taps: Tensor) -> Tensor:
    padded = torch.cat([x, x.new_zeros(1, x.shape[1])])
    return padded.index_select(0, taps.view(-1)).view(len(x), -1)


class Convolution(torch.autograd.Function):  # type: ignore[misc]
    """Neighbours are mutual, so the gradient is gathered too, and not scattered."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weights: Tensor, taps: Tensor) -> Tensor:
        ctx.save_for_backward(x, weights, taps)
        return gathered(x, taps) @ weights

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        x, weights, taps = ctx.saved_tensors
        count, width = taps.shape[1], x.shape[1]
        around, back = gathered(gradient, taps), OPPOSITE[count]
        flipped = weights.view(count, width, width)[back].transpose(1, 2)
        change = (x.T @ around).view(width, count, width).transpose(0, 1)[back]
        return around @ flipped.reshape(-1, width), change.reshape(-1, width), None


class Layer(nn.Module):  # type: ignore[misc]
    """A row of weights for each tap and each of its channels."""

    def __init__(self, taps: int, inputs: int, outputs: int, gain: float) -> None:
        super().__init__()
        spread = gain / (taps * inputs) ** 0.5
        self.weights = nn.Parameter(torch.randn(taps * inputs, outputs) * spread)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def plain(self, x: Tensor) -> Tensor:
        return torch.addmm(self.bias, x, self.weights)

    def residual(self, x: Tensor, level: Level) -> Tensor:
        return x + (Convolution.apply(x, self.weights, level.taps) + self.bias).relu_()

    def down(self, x: Tensor, fine: Level) -> Tensor:
        children = x.new_zeros(8 * fine.coarser.count, x.shape[1])
        children.index_copy_(0, fine.slots, x)
        return self.plain(children.view(fine.coarser.count, -1))

    def up(self, x: Tensor, fine: Level) -> Tensor:
        weights = self.weights.view(8, x.shape[1], -1).transpose(0, 1).flatten(1)
        children = (x @ weights).view(8 * len(x), -1)
        return children.index_select(0, fine.slots) + self.bias


class Context(nn.Module):  # type: ignore[misc]
    """Adds what the levels from `depth` down make of its input."""

    def __init__(self, depth: int) -> None:
        super().__init__()
        fine, width = WIDTHS[depth - 1], WIDTHS[depth]
        self.enter = Layer(8, fine, width, 1.4)
        self.before = Layer(28, width, width, 0.6)
        self.deeper = Context(depth + 1) if depth + 1 < len(WIDTHS) else None
        self.after = Layer(28, width, width, 0.6)
        self.leave = Layer(8, width, fine, 1)

    def forward(self, x: Tensor, fine: Level) -> Tensor:
        context = self.before.residual(self.enter.down(x, fine).relu_(), fine.coarser)
        if self.deeper:
            context = self.deeper(context, fine.coarser)
        context = self.after.residual(context, fine.coarser)
        return (x + self.leave.up(context, fine)).relu_()


class Network(nn.Module):  # type: ignore[misc]
    """Layers are made in the order of their use, which is that of the file."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = Layer(1, FEATURES, WIDTHS[0], 1.8)
        self.context = Context(1)
        self.narrow = Layer(1, WIDTHS[0], HEAD_WIDTH, 1.4)
        self.smooth = Layer(7, HEAD_WIDTH, HEAD_WIDTH, 0.6)
        self.logit = Layer(1, HEAD_WIDTH, 1, 0.5)

    def forward(self, features: Tensor, level: Level) -> Tensor:
        x = self.context(self.embed.plain(features).relu_(), level)
        x = self.smooth.residual(self.narrow.plain(x).relu_(), level)
        return self.logit.plain(x)[:, 0]

    def encode(self) -> bytes:
        encoded = b""
        for layer in self.modules():
            if isinstance(layer, Layer):
                rows = torch.vstack([layer.weights, layer.bias]).detach().numpy()
                rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % BLOCK)))
                encoded += np.round(rows / WEIGHT_STEP).astype("<i2").tobytes()
        return encoded
