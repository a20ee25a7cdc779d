"""A published image model, from huggingface.co or a folder. Only its three data files are read."""

import hashlib
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# The client reads this once, when it is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import torch
import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError
from PIL import Image
from safetensors.torch import load_file

from uncertainty.arrays import Floats, Ints
from uncertainty.data.images.image_set import Fingerprints, ImageSet, Pixels, fingerprint, resized
from uncertainty.data.images.reduction import Origin
from uncertainty.errors import InputError, listed

CONFIG, PROCESSOR, WEIGHTS = "config.json", "preprocessor_config.json", "model.safetensors"
PIXELS_PER_BATCH = 400_000
# For a model that takes any size.
USUAL_SIDE = 224


class Backbone:
    """Gives each image ``width`` values, which depend on no other image.

    ``name`` is a folder, or else a model on the hub. A ``revision`` is a commit there.
    """

    def __init__(self, name: str, revision: str = "") -> None:
        _quiet_libraries()
        is_local = not revision and os.path.isdir(name)  # noqa: PTH112 (takes "" and any length)
        folder = Path(name) if is_local else _fetched(name, revision, [CONFIG, PROCESSOR])
        revision = "" if is_local else folder.name
        with _loading(name):
            config = _image_config(name, folder)
        if not is_local:  # Only now, so that a language model's gigabytes stay where they are.
            _fetched(name, revision, [WEIGHTS])
        if not (folder / WEIGHTS).is_file():
            raise InputError(
                f"{name} has no {WEIGHTS}, the only weights that are read, since pickled ones "
                "(.bin, .pt) can run code: choose a model that has this file."
            )
        with _loading(name):
            self._load(name, folder, config)
            self.width = self._tried_width(name)
            where = str(folder.absolute()) if is_local else name
            self.origin = Origin(where, revision, _digest(folder))

    def _load(self, name: str, folder: Path, config: Any) -> None:
        # Given a folder, the library would also follow its pointers to other files and kernels.
        model, report = _model_class(config).from_pretrained(
            None,
            config=config,
            state_dict=load_file(folder / WEIGHTS),
            dtype=torch.float32,
            attn_implementation="eager",
            output_loading_info=True,
        )
        # What is missing has been filled with random numbers. A classifier often has no pooler.
        missing = sorted(report["missing_keys"])
        if needed := [key for key in missing if not key.startswith("pooler.")]:
            raise InputError(f"{name} lacks the weights {listed(needed, 2)}: choose another model.")
        self._lacks_pooler = bool(missing)
        self._model = getattr(model, "vision_model", model).eval()
        processors: Any = transformers.AutoImageProcessor
        self._processor = processors.from_pretrained(folder, trust_remote_code=False, backend="pil")
        blank = Image.new("RGB", (USUAL_SIDE, USUAL_SIDE))
        height, width = self._processor(blank, return_tensors="pt")["pixel_values"].shape[-2:]
        self.size = (int(height), int(width))

    def _tried_width(self, name: str) -> int:
        noise = np.random.default_rng(0).integers(256, size=(*self.size, 3), dtype=np.uint8)
        first, second = self._outputs([noise]), self._outputs([noise])
        if not np.allclose(first, second, rtol=1e-3, atol=1e-5):
            raise InputError(f"{name} gives random or undefined features: choose another model.")
        return int(first.shape[1])

    def _outputs(self, batch: list[Pixels]) -> Floats:
        inputs = self._processor(
            list(map(Image.fromarray, batch)),
            do_resize=False,
            do_center_crop=False,
            return_tensors="pt",
        )
        with torch.inference_mode():
            output = self._model(pixel_values=inputs["pixel_values"])
        if self._lacks_pooler:
            pooled = output.last_hidden_state[:, 0]  # The class token.
        elif (pooled := output.get("pooler_output")) is None:
            hidden = output.last_hidden_state  # Tokens, or a map of channels.
            pooled = hidden.mean(1 if hidden.ndim == 3 else (2, 3))
        return np.array(pooled.flatten(1).numpy(), np.float64)

    def _as_seen(self, image: Pixels) -> Pixels:
        picture = Image.fromarray(image if image.shape[2] == 3 else image[..., 0])
        return resized(picture.convert("RGB"), *self.size)

    def fingerprints(self, images: ImageSet) -> Fingerprints:
        """Of the images as the model sees them, whatever else is in their source."""
        return np.array([fingerprint(self._as_seen(image)) for image in images.pixels], np.uint64)

    def outputs(
        self,
        images: ImageSet,
        rows: Ints,
        on_image: Callable[[int, int], None] = lambda done, total: None,
    ) -> Floats:
        """(rows, width). Small images are enlarged a batch at a time, to save memory."""
        outputs = np.empty((len(rows), self.width))
        step = max(1, PIXELS_PER_BATCH // (self.size[0] * self.size[1]))
        for at in range(0, len(rows), step):
            on_image(at + 1, len(rows))
            batch = [self._as_seen(images.pixels[row]) for row in rows[at : at + step]]
            outputs[at : at + step] = self._outputs(batch)
        return outputs


def _quiet_libraries() -> None:
    """What matters in their reports becomes a refusal here."""
    settings: Any = transformers.logging
    settings.set_verbosity(logging.CRITICAL)
    settings.disable_progress_bar()
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)


def _fetched(name: str, revision: str, files: list[str]) -> Path:
    """The client's cache folder for one commit, with those of ``files`` that the model has."""
    advice = "give a model's folder, or its name on huggingface.co as OWNER/MODEL"
    malformed = InputError(f"There is no folder {name!r}: {advice}.")
    if name.count("/") != 1:
        raise malformed
    try:
        return Path(snapshot_download(name, revision=revision or None, allow_patterns=files))
    except HFValidationError as error:
        raise malformed from error
    except Exception as error:  # The client passes on the errors of its transports.
        cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
        if isinstance(cause, HfHubHTTPError) and cause.response.status_code in (401, 403, 404):
            raise InputError(
                f"{name} is no folder, and huggingface.co has no such model that you may read: "
                f"{advice}."
            ) from error
        raise InputError(
            f"Cannot download {name} from huggingface.co ({_first_sentence(cause or error)}): "
            "go online once, or give --pretrained a folder with the model."
        ) from error


def _image_config(name: str, folder: Path) -> Any:
    if not (folder / CONFIG).is_file():
        raise InputError(f"{name} has no {CONFIG}: give a model in the format of Transformers.")
    kind = transformers.PreTrainedConfig.get_config_dict(folder)[0].get("model_type")
    if kind not in transformers.CONFIG_MAPPING or kind == "timm_wrapper":
        raise InputError(
            f"{name} needs code that Transformers does not have, and no other is run: "
            "choose another model."
        )
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if not (folder / PROCESSOR).is_file() or not _takes_images(config):
        raise InputError(
            f"{name} is not an image backbone with a {PROCESSOR} (its type is {kind}): "
            "choose one, such as a DINOv2, ViT or ResNet."
        )
    if hasattr(config, "quantization_config"):  # Its kernels would be downloaded.
        raise InputError(f"{name} is quantized: choose the model that it was made from.")
    return config


def _model_class(config: Any) -> Any:
    return transformers.MODEL_MAPPING[type(config)]


def _takes_images(config: Any) -> bool:
    if config.is_encoder_decoder or type(config) not in transformers.MODEL_MAPPING:
        return False
    model = _model_class(config)
    return hasattr(config, "vision_config") or model.main_input_name == "pixel_values"


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Hundreds of architectures each fail in their own way.
        raise InputError(
            f"Cannot use {name} as an image backbone ({_first_sentence(error)}): "
            "get its files again, or choose another model."
        ) from error


def _first_sentence(error: BaseException) -> str:
    return " ".join(str(error).split()).split(". ")[0].rstrip(".") or type(error).__name__


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in (CONFIG, PROCESSOR, WEIGHTS):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
