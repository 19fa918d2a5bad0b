"""Model files: equal models are equal files, and a damaged one gets one clear message."""

import json

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from support import random_stack

from contractive import api
from contractive.models.file import Model


@pytest.fixture
def path(tmp_path, generator):
    stack = random_stack([4, 3, 2], generator, torch.float32)
    Model(stack, [{"kind": "cae"}], [2, 2], {"low": 0, "span": 1}, step_size=1).save(tmp_path / "a")
    return tmp_path / "a"


def test_saving_again_gives_the_same_bytes(path):
    Model.load(path).save(path.with_name("b"))
    assert path.read_bytes() == path.with_name("b").read_bytes()


@pytest.mark.parametrize("place", ["tensors", "metadata"])
def test_one_changed_bit_fails_the_checksum(place, path):
    content = bytearray(path.read_bytes())
    content[-1 if place == "tensors" else content.index(b'span\\": 1') + 8] ^= 2
    path.write_bytes(content)
    with pytest.raises(api.UserError, match="does not match its checksum"):
        Model.load(path)


@pytest.mark.parametrize(
    ("tensors", "metadata", "message"),
    [
        ({"layers.1.weight": np.full((2, 3), np.nan, "f")}, {}, "layers.1.weight holds NaN"),
        ({"layers.1.weight": np.ones((2, 5), "f")}, {}, "shapes of layer 1 do not fit"),
        ({"layers.0.hidden_bias": np.ones(1, "f")}, {}, "shapes of layer 0 do not fit"),
        ({}, {"image_shape": [3, 3]}, "image shape does not fit 4 inputs"),
        ({}, {"step_size": None}, "has no step size"),
    ],
)
def test_a_file_from_before_checksums_is_checked_too(tensors, metadata, message, path):
    with safe_open(path, "np") as file:
        texts = file.metadata() | {key: json.dumps(value) for key, value in metadata.items()}
    del texts["checksum"]
    save_file(load_file(path) | tensors, path, texts)
    with pytest.raises(api.UserError, match=message):
        api.sample(Model.load(path), 1)
