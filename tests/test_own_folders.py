"""Folders of images: their classes, their split, and the ways that images are saved."""

import numpy as np
import pytest
from PIL import Image

from contractive.data.own.files import read_raw
from contractive.data.own.options import Options
from contractive.data.own.reader import inspect, read
from contractive.data.own.summary import what_was_read
from contractive.errors import UserError
from contractive.settings.data import Data

RANDOM = np.random.default_rng(0)
PIXELS = RANDOM.integers(256, size=(1, 6, 4), dtype=np.uint8)


def fill(root, folders, count=1):
    for folder in folders.split():
        (root / folder).mkdir(parents=True, exist_ok=True)
        for index in range(count):
            pixels = RANDOM.integers(256, size=(4, 4), dtype=np.uint8)
            Image.fromarray(pixels).save(root / folder / f"{index}.png")
    return root


@pytest.mark.parametrize(
    ("folders", "classes", "split"),
    [
        ("train test", {}, {"train": 1, "test": 1}),
        ("all/training_set all/val2017", {}, {"train": 1, "valid": 1}),
        ("train/a train/b test/A test/b", {"A": 2, "b": 2}, {"train": 2, "test": 2}),
        ("a/train a/test b/train b/test", {"a": 2, "b": 2}, {"train": 2, "test": 2}),
        ("trainA trainB testA testB", {"a": 2, "b": 2}, {"train": 2, "test": 2}),
        ("train/a train/b test", {"a": 1, "b": 1}, {"train": 2, "test": 1}),
        ("train/a train/b test/unknown", {"a": 1, "b": 1}, {"train": 2, "test": 1}),
        ("train/a train/b test/a", {"a": 2, "b": 1}, {"train": 2, "test": 1}),
        ("train/a/img train/b/img val/img", {"a": 1, "b": 1}, {"train": 2, "valid": 1}),
        ("train/train/a train/train/b test/test", {"a": 1, "b": 1}, {"train": 2, "test": 1}),
        ("train/bus train/train test/train", {"bus": 1, "train": 2}, {"train": 2, "test": 1}),
        ("train/good test/good test/cracked", {}, {"train": 1, "test": 2}),
        ("train/a train/b", {"a": 1, "b": 1}, None),
        ("a/images b/images", {"a": 1, "b": 1}, None),
        ("photos/a photos/b", {"a": 1, "b": 1}, None),
        ("images", {}, None),
        ("greek/1 latin/1", {"greek": 1, "latin": 1}, None),
        ("a/ill a/well b/ill", {"a/ill": 1, "a/well": 1, "b/ill": 1}, None),
        ("bus test_tube", {"bus": 1, "test_tube": 1}, None),
        ("bus train", {"bus": 1, "train": 1}, None),
    ],
)
def test_levels_give_classes_and_a_split(folders, classes, split, tmp_path):
    found = inspect(Data(path=fill(tmp_path, folders)))
    assert (found.classes, found.split) == (classes, split)


@pytest.mark.parametrize(
    ("folders", "odd"),
    [
        ("train/a train/b test/a test/b extra", "extra"),
        ("train/a train/b predict", "predict"),
        ("a b test", "test"),
        ("a b .", "0.png"),
    ],
)
def test_an_ambiguous_folder_is_refused_until_it_is_ignored(folders, odd, tmp_path):
    for folder in folders.split():
        fill(tmp_path, folder, 1 if folder == "." else 2)
    with pytest.raises(UserError, match=rf"{odd}.*--ignore"):
        inspect(Data(path=tmp_path))
    found = inspect(Data(path=tmp_path, ignore=[odd]))
    assert (list(found.classes), list(found.ignored)) == (["a", "b"], [odd])


def test_unlabelled_test_images_are_set_aside_or_else_the_classes_are(tmp_path):
    fill(tmp_path, "train/a train/b train/c test", 30)
    dataset = read(Data(path=tmp_path))
    labels = np.r_[dataset.train_labels, dataset.valid_labels, dataset.test_labels]
    assert np.bincount(labels).tolist() == [30, 30, 30]
    assert "The 30 examples in test have no classes" in what_was_read(dataset.description)
    whole = read(Data(path=tmp_path, label="none"))
    assert (len(whole.train) + len(whole.valid), len(whole.test)) == (90, 30)
    assert whole.train_labels is None


def test_every_way_to_save_one_grey_image_reads_the_same(tmp_path):
    grey = PIXELS[0].copy()
    grey[0, 0] = 255
    image, folder = Image.fromarray(grey), tmp_path / "a class"
    folder.mkdir()
    transparent = image.convert("RGBA")
    transparent.putpixel((0, 0), (0, 0, 0, 0))
    transparent.save(folder / "transparent.png")
    image.save(folder / "UPPER.PNG")
    image.convert("RGB").save(folder / "colour.bmp")
    image.convert("P").save(folder / "palette.gif")
    Image.fromarray(grey.astype(np.uint16) * 257).save(folder / "deep.png")
    turned = Image.Exif()
    turned[0x0112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(folder / "turned.png", exif=turned)
    for junk in (".DS_Store", "._UPPER.PNG", "Thumbs.db", "notes.txt"):
        (folder / junk).write_text("junk")
    raw = read_raw(tmp_path)
    assert (raw.image_shape, list(raw.ignored)) == ([6, 4], ["Thumbs.db", "notes.txt"])
    np.testing.assert_allclose(raw.examples, np.tile(grey.ravel(), (6, 1)), atol=1e-3)


def test_mixed_sizes_and_colours_become_one_shape(tmp_path):
    for name, size, colour in [
        ("a", (100, 50), "red"),
        ("b", (200, 100), "grey"),
        ("c", (640, 480), "blue"),
    ]:
        Image.new("L" if colour == "grey" else "RGB", size, colour).save(tmp_path / f"{name}.jpeg")
    raw = read_raw(tmp_path, Options(max_side=32))
    assert (raw.image_shape, raw.labels) == ([16, 32, 3], None)
    np.testing.assert_allclose(
        raw.examples[:, :3], [[255, 0, 0], [128, 128, 128], [0, 0, 255]], atol=2
    )
    (tmp_path / "d.png").write_bytes(b"not a picture")
    with pytest.raises(UserError, match=r"unreadable image, .*d\.png"):
        read_raw(tmp_path)
