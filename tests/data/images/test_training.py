from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax

from tests.data.images.generated import bands, needs_torch
from tests.support import assert_close
from uncertainty import InputError
from uncertainty.data.images.image_set import ImageSet
from uncertainty.data.images.split import split_images

pytestmark = needs_torch

PIXELS, CODES = bands(20)
IMAGES = ImageSet(PIXELS, CODES.astype(str), CODES.astype(str), np.zeros(len(CODES), bool))
SPLIT = split_images(IMAGES, None, seed=0)


@pytest.fixture(scope="module")
def training():
    import torch

    from uncertainty.data.images import training

    torch.set_num_threads(1)
    return training


def train(training, images=IMAGES, split=SPLIT, **changes):
    settings = {"n_features": 3, "epochs": 2, "patience": 2, "seed": 0} | changes
    return training.train(images, split, **settings)


def test_training_stops_early_and_keeps_the_best_epoch(training):
    # With wrong labels to stop on, learning soon makes the stopping loss worse.
    codes, history = SPLIT.codes.copy(), []
    codes[SPLIT.stopping] = (codes[SPLIT.stopping] + 1) % 3
    split = replace(SPLIT, codes=codes)
    saved, best = train(training, split=split, epochs=20, on_epoch=history.append)
    assert best == min(history, key=lambda epoch: epoch.loss)
    assert len(history) == best.number + 2 < 20
    features = training.restore(saved).features_of(PIXELS[split.stopping])
    logits = features @ saved.weights["logits.weight"].T + saved.weights["logits.bias"]
    own = log_softmax(logits, axis=1)[np.arange(len(logits)), codes[split.stopping]]
    assert_close(-own.mean(), best.loss, 1e-5)


def test_the_weights_follow_the_seed_and_ignore_the_held_out_images(training):
    pixels = np.zeros_like(PIXELS)
    for rows in (SPLIT.training, SPLIT.stopping):
        pixels[rows] = PIXELS[rows]
    weights = train(training)[0].weights
    np.testing.assert_equal(train(training, replace(IMAGES, pixels=pixels))[0].weights, weights)
    assert (train(training, seed=1)[0].weights["logits.bias"] != weights["logits.bias"]).all()


def test_an_images_features_do_not_depend_on_its_batch(training):
    network = training.restore(train(training)[0])
    assert_close(network.features_of(PIXELS[7:8]), network.features_of(PIXELS)[7:8], 1e-5)


def test_weights_of_another_shape_and_tiny_images_are_refused(training):
    with pytest.raises(InputError, match="do not fit"):
        training.restore(replace(train(training)[0], n_features=10**9))
    with pytest.raises(InputError, match="8 × 3 pixels are too small"):
        train(training, replace(IMAGES, pixels=PIXELS[:, :3]))
