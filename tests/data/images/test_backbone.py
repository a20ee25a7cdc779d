import json
import shutil
from importlib import import_module
from unittest.mock import Mock

import numpy as np
import pytest

from tests.data.images.generated import bands, needs_transformers, write_backbone
from tests.support import assert_close
from uncertainty import InputError
from uncertainty.data.images.image_set import ImageSet

pytestmark = needs_transformers


def load(name):
    from uncertainty.data.images.backbone import Backbone

    return Backbone(str(name))


@pytest.mark.parametrize(
    ("kind", "settings", "pooled"),
    [
        ("Dinov2Model", {}, lambda model, x: model(x).pooler_output),
        ("ViTForImageClassification", {}, lambda model, x: model.vit(x).last_hidden_state[:, 0]),
        ("CLIPModel", {}, lambda model, x: model.vision_model(x).pooler_output),
        ("IJepaModel", {}, lambda model, x: model(x).last_hidden_state.mean(1)),
        (
            "ResNetForImageClassification",
            {"hidden_sizes": [12], "depths": [1], "embedding_size": 4},
            lambda model, x: model.resnet(x).pooler_output[:, :, 0, 0],
        ),
    ],
)
def test_outputs_are_the_models_own(tmp_path, monkeypatch, kind, settings, pooled):
    import torch

    monkeypatch.setattr("uncertainty.data.images.backbone.PIXELS_PER_BATCH", 4 * 64)
    model, (pixels, codes) = write_backbone(tmp_path, kind, **settings), bands(3, channels=3)
    images, rows = ImageSet(pixels, codes, None, codes < 0), np.arange(1, 8)
    x = torch.tensor(pixels[rows] / 127.5 - 1).float().permute(0, 3, 1, 2)
    assert_close(load(tmp_path).outputs(images, rows), pooled(model, x).detach().numpy(), 1e-4)


def configure(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def pickle_weights(folder):
    import torch
    from safetensors.torch import load_file

    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


def add_code(folder, **changes):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    configure(folder, auto_map=classes, **changes)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (pickle_weights, "has no model.safetensors.*pickled"),
        (lambda f: add_code(f, model_type="own"), "needs code that Transformers does not have"),
        (lambda f: write_backbone(f, "BertModel", vocab_size=10), "not an image backbone.*bert"),
        (lambda f: write_backbone(f, "ViTMAEModel"), "gives random or undefined features"),
        (lambda f: configure(f, num_hidden_layers=2), "lacks the weights .*layer"),
        (lambda f: configure(f, quantization_config={}), "is quantized"),
        (lambda f: (f / "model.safetensors").write_text("cut short"), "Cannot use .* backbone"),
        (lambda f: (f / "config.json").write_text("{"), "Cannot use .*JSON"),
        (lambda f: (f / "config.json").unlink(), "has no config.json"),
        (lambda f: (f / "preprocessor_config.json").unlink(), "with a preprocessor_config.json"),
        (shutil.rmtree, "There is no folder"),
    ],
)
def test_what_is_no_usable_backbone_is_refused(tmp_path, spoil, message):
    write_backbone(folder := tmp_path / "model")
    spoil(folder)
    with pytest.raises(InputError, match=message):
        load(folder)
    assert not (folder / "ran").exists()


def test_a_config_cannot_point_to_code_or_pickles(tmp_path):
    write_backbone(tmp_path)
    (tmp_path / "adapter_model.bin").write_text("Reading this would fail.")
    add_code(tmp_path, transformers_weights="adapter_model.bin")
    assert load(tmp_path).width == 96
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("facebook/dinov2-small", "Cannot download facebook/dinov2-small .*offline mode"),
        ("dinov2", "There is no folder 'dinov2'.*OWNER/MODEL"),
        ("no such/name", "There is no folder"),
        ("", "There is no folder"),
    ],
)
def test_offline_a_name_is_refused_with_its_cause(tmp_path, monkeypatch, name, message):
    import_module("uncertainty.data.images.backbone")  # First, to turn off the telemetry.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(InputError, match=f"(?i){message}"):
        load(name)


def test_a_name_that_the_hub_lacks_is_not_blamed_on_the_network(monkeypatch):
    def lacking(*arguments, **settings):
        from huggingface_hub.errors import RepositoryNotFoundError

        raise RepositoryNotFoundError("401", response=Mock(status_code=401, headers={}))

    monkeypatch.setattr("uncertainty.data.images.backbone.snapshot_download", lacking)
    with pytest.raises(InputError, match="has no such model"):
        load("owner/model")


def test_the_client_sends_no_telemetry():
    import_module("uncertainty.data.images.backbone")
    from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY

    assert HF_HUB_DISABLE_TELEMETRY
