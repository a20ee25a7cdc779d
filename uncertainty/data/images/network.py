"""A small VGG-style network whose narrow last hidden layer gives the features."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from uncertainty.data.images.image_set import Pixels, Shape
from uncertainty.errors import InputError

CHANNELS = (32, 64)
DROPOUT = 0.3
# The two pooling layers each halve a side.
SHRINKAGE = 4
PIXELS_PER_BATCH = 100_000


class ConvNet(nn.Module):
    """Two blocks, a linear layer of features, and the logits of a softmax over the classes."""

    def __init__(self, shape: Shape, n_features: int, n_classes: int) -> None:
        super().__init__()
        if min(shape.height, shape.width) < SHRINKAGE:
            raise InputError(
                f"Images of {shape.width} × {shape.height} pixels are too small: "
                f"the network needs {SHRINKAGE} a side."
            )
        first, second = CHANNELS
        cells = (shape.height // SHRINKAGE) * (shape.width // SHRINKAGE)
        # No ReLU follows the features: it would pile them up at zero, where no density fits.
        self.features = nn.Sequential(
            _block(shape.channels, first),
            _block(first, second),
            nn.Flatten(),
            nn.Dropout(DROPOUT),
            nn.Linear(second * cells, n_features),
        )
        self.logits = nn.Linear(n_features, n_classes)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                layer.weight.data = layer.weight.data.to(memory_format=torch.channels_last)

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.logits(self.features(batch))
        return logits

    def features_of(self, pixels: Pixels) -> NDArray[np.float32]:
        """(images, features), without dropout."""
        self.eval()
        step = max(1, PIXELS_PER_BATCH // (pixels.shape[1] * pixels.shape[2]))
        with torch.no_grad():
            batches = (as_batch(pixels[at : at + step]) for at in range(0, len(pixels), step))
            return np.concatenate([self.features(batch).numpy() for batch in batches])


def as_batch(pixels: Pixels) -> torch.Tensor:
    """Values from −1 to 1. The channels stay last in memory, which is faster on a CPU."""
    return torch.from_numpy(pixels.astype(np.float32) / 127.5 - 1).permute(0, 3, 1, 2)


def _block(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
        nn.Conv2d(outputs, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        # Pooling commutes with ReLU, and leaves it a quarter of the work.
        nn.MaxPool2d(2),
        nn.ReLU(inplace=True),
    )
