"""Tiny images in each format, a tiny backbone, and the one way to ask for PyTorch."""

import gzip
import json
import os
import struct
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image

# In CI these tests run regardless, so that a missing PyTorch fails them.
needs_torch = pytest.mark.skipif(
    find_spec("torch") is None and not os.environ.get("CI"),
    reason='PyTorch is not installed: pip install ".[images]"',
)
needs_imagecodecs = pytest.mark.skipif(
    find_spec("imagecodecs") is None and not os.environ.get("CI"),
    reason='imagecodecs is not installed: pip install ".[images]"',
)
needs_transformers = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("transformers")) and not os.environ.get("CI"),
    reason='PyTorch or Transformers is not installed: pip install ".[images]"',
)


def bands(per_class, side=8, channels=1, seed=0):
    """Noisy images of three classes, which differ in where a bright band lies, and their codes."""
    codes = np.tile(np.arange(3, dtype=np.uint8), per_class)
    pixels = np.random.default_rng(seed).integers(100, size=(len(codes), side, side, channels))
    band = np.arange(side) * 3 // side
    pixels[codes[:, None] == band] += 150
    return pixels.astype(np.uint8), codes


def idx_bytes(array):
    return struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape) + array.tobytes()


def write_idx(folder, part, pixels, codes, packed=False):
    folder.mkdir(exist_ok=True)
    for name, array in {"images-idx3": pixels[..., 0], "labels-idx1": codes}.items():
        content = gzip.compress(idx_bytes(array)) if packed else idx_bytes(array)
        (folder / f"{part}-{name}-ubyte{'.gz' * packed}").write_bytes(content)
    return folder


def write_cifar(folder, batch, pixels, codes):
    folder.mkdir(exist_ok=True)
    with (folder / f"{batch}.bin").open("wb") as file:
        for image, code in zip(pixels, codes, strict=True):
            file.write(bytes([code]) + b"".join(image[..., c].tobytes() for c in range(3)))
    return folder


def write_files(folder, pixels, codes, classes=("top", "middle", "bottom")):
    """A subfolder per class, or with ``classes=None``, loose files."""
    for number, (image, code) in enumerate(zip(pixels, codes, strict=True)):
        place = folder / classes[code] if classes else folder
        place.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image.squeeze()).save(place / f"{number:03}.png")
    return folder


def write_backbone(folder, kind="Dinov2Model", seed=0, **settings):
    """A tiny model with random weights, which takes 8 × 8 pixels and has 96 outputs."""
    import torch

    from uncertainty.data.images.backbone import transformers  # With its telemetry off.

    tiny = {"hidden_size": 96, "num_hidden_layers": 1, "num_attention_heads": 2}
    tiny |= {"image_size": 8, "patch_size": 4, "intermediate_size": 16, "initializer_range": 0.2}
    if kind == "CLIPModel":
        tiny = {"vision_config": tiny, "text_config": tiny | {"vocab_size": 10}}
    torch.manual_seed(seed)
    model = getattr(transformers, kind)
    model = model(model.config_class(**tiny | settings)).eval()
    transformers.logging.disable_progress_bar()
    model.save_pretrained(folder)
    processor = {"image_processor_type": "ViTImageProcessor", "size": 8}
    (folder / "preprocessor_config.json").write_text(json.dumps(processor))
    return model
