"""NumPy files, and files in MNIST's format."""

import gzip
import re
import zipfile

import numpy as np
import pytest

from contractive.data.own.files import read_raw
from contractive.data.own.options import Options
from contractive.data.own.reader import inspect
from contractive.errors import UserError
from contractive.settings.data import Data

PIXELS = np.random.default_rng(0).integers(256, size=(120, 6, 4), dtype=np.uint8)
LABELS = np.arange(120) % 3
ONE_HOT = np.eye(3)[LABELS]


def npz(tmp_path, arrays):
    np.savez(tmp_path / "data.npz", **arrays)
    return tmp_path / "data.npz"


@pytest.mark.parametrize(
    ("arrays", "label"),
    [
        ({"arr_0": PIXELS, "arr_1": LABELS}, "arr_1"),
        ({"x": PIXELS, "fine_labels": LABELS, "coarse_labels": LABELS // 2}, "fine_labels"),
        ({"x": PIXELS[..., None], "labels": LABELS[:, None], "classes": ["a", "b", "c"]}, None),
        ({"X": PIXELS[:, None], "y": ONE_HOT, "mu": ONE_HOT[0], "sigma": ONE_HOT[:3]}, None),
        ({"x": PIXELS, "target": 1.0 * LABELS, "boxes": ONE_HOT, "about": np.array({})}, None),
        (dict(xtest=PIXELS[:20], xtrain=PIXELS[20:], trainY=LABELS[20:], testY=LABELS[:20]), None),
    ],
)
def test_layouts_of_one_data_set(arrays, label, tmp_path):
    raw = read_raw(npz(tmp_path, arrays), Options(label))
    assert np.array_equal(raw.shaped(), PIXELS)
    assert np.array_equal(raw.labels, LABELS.astype(str))


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("arr_1", LABELS, "--label arr_1"),
        ("y", LABELS + 0.5, "not whole"),
        ("labels", ONE_HOT * (LABELS > 0)[:, None], "not one-hot"),
        ("labels", np.maximum(ONE_HOT, ONE_HOT[0]), "not one-hot"),
        ("labels", 0.7 * ONE_HOT + 0.1, "not one-hot"),
        ("labels", PIXELS, "a whole array"),
    ],
)
def test_other_arrays_are_no_classes_and_the_reason_is_given(name, values, why, tmp_path):
    found = inspect(Data(path=npz(tmp_path, {"images": PIXELS, name: values})))
    assert (found.examples, found.classes) == (120, {})
    assert why in found.ignored[name]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"mu": np.ones(4), "sigma": np.eye(4)}, "holds no examples, only statistics"),
        ({"clean": PIXELS, "noisy": PIXELS}, "--ignore"),
        ({"x": PIXELS, "y": LABELS, "labels": LABELS}, "choose one with --label"),
        ({"x": PIXELS, "y": LABELS[1:]}, "a label for each example"),
        ({"x": PIXELS, "y": np.r_[0, np.nan, LABELS[2:]]}, "no label for example 2"),
        ({"train": PIXELS, "test": PIXELS.swapaxes(1, 2)}, "differ in shape"),
    ],
)
def test_a_faulty_archive_is_named_with_the_cause(arrays, message, tmp_path):
    with pytest.raises(UserError, match=rf"data\.npz .*{message}"):
        read_raw(npz(tmp_path, arrays))


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([[1, 2], [3, np.nan]]), "nan in example 2, feature 2"),
        (np.array([[1], [2, 3]], object), "Python objects or ragged rows"),
        (np.arange(5), "has the shape (5,)"),
        (np.array([["a", "b"]]), "should hold numbers"),
    ],
)
def test_a_faulty_array_is_named_with_the_cause(array, message, tmp_path):
    np.save(tmp_path / "data.npy", array)
    with pytest.raises(UserError, match=rf"data\.npy .*{re.escape(message)}"):
        read_raw(tmp_path / "data.npy")


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ((3_000_000, 2), "3,000,000 examples"),
        ((10, 20_000), "20,000 features"),
        ((1_500_000, 1000), "1,500,000,000 values"),
        ((2000, 1000, 1000), "2,000,000,000 values to unpack"),
    ],
)
def test_an_oversized_archive_is_refused_from_its_header_alone(shape, message, tmp_path):
    with zipfile.ZipFile(tmp_path / "data.npz", "w") as archive, archive.open("x.npy", "w") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(UserError, match=f"{message}, and the limit"):
        inspect(Data(path=tmp_path / "data.npz"))


@pytest.mark.parametrize("layout", ["channels last", "channels first", "flat"])
def test_images_are_shrunk_before_the_limit_on_features(layout, tmp_path):
    images = np.broadcast_to(np.uint8([10, 20, 30]), (2, 160, 120, 3))
    array = {"channels first": images.transpose(0, 3, 1, 2), "flat": images.reshape(2, -1)}
    options = Options(max_side=32, image_shape=[160, 120, 3] if layout == "flat" else None)
    raw = read_raw(npz(tmp_path, {"x": array.get(layout, images)}), options)
    np.testing.assert_allclose(raw.shaped(), images[:, :32, :24])


def test_a_folder_in_mnists_format_gives_its_split(tmp_path):
    for name, array in {
        "t10k-images-idx3-ubyte": PIXELS[:20],
        "t10k-labels-idx1-ubyte": LABELS[:20],
        "train-images-idx3-ubyte.gz": PIXELS[20:],
        "train-labels.idx1-ubyte": LABELS[20:],
    }.items():
        header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
        content = header + array.astype("u1").tobytes()
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    raw = read_raw(tmp_path)
    assert np.array_equal(raw.shaped(), PIXELS)
    assert np.array_equal(raw.labels, LABELS.astype(str))
    assert raw.parts.tolist() == 20 * ["test"] + 100 * ["train"]
    (tmp_path / "t10k-images-idx3-ubyte").write_bytes(b"\0\0")
    with pytest.raises(UserError, match="t10k-images-idx3-ubyte, which is cut short"):
        read_raw(tmp_path)
