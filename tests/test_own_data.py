"""Reading users' files, as they really save them."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from contractive.data.own.files import read_raw
from contractive.data.own.reader import read
from contractive.data.scaling import fit_scaling, to_raw_units, to_unit_range
from contractive.errors import UserError
from contractive.settings.data import Data

VALUES = [[1.5, -2, 1200], [0.25, 4, 7]]
RANDOM = np.random.default_rng(0)
PIXELS = RANDOM.integers(256, size=(120, 6, 4), dtype=np.uint8)
LABELS = np.arange(120) % 3


def csv(tmp_path, text):
    (tmp_path / "data.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / "data.csv"


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c,label\n1.5,-2,1200,x\n0.25,4,7,y",
        "\ufeffLabel,a,b,c\r\nx,1.5,-2,1200\r\ny,0.25,4,7\r\n",
        "sep=;\na;b;c;label\n1,5;-2;1.200,0;x\n0,25;4;7;y\n",
        "a\tb\tc\tlabel\n1.5\t−2\t1.2E+03\tx\n\n.25\t4\t7\ty\n",
        'Results,,,,\n,,,,\na, b, c, label,\n1.5, -2,"1,200", x ,\n0.25,4,7,y,\n,,,,\n',
        ',"a","b","c","label"\n0,1.5,-2,1200,x\n1,0.25,4,7,y\n',
    ],
)
def test_spellings_of_one_table(text, tmp_path):
    raw = read_raw(csv(tmp_path, text))
    assert (raw.rows.tolist(), raw.labels.tolist(), raw.columns) == (
        VALUES,
        ["x", "y"],
        ["a", "b", "c"],
    )


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2,1200\n0.25,4,7\n",
        "1.5 -2  1200\n0.25 4 7\n",
        pd.DataFrame(VALUES).to_csv(),
        pd.DataFrame(VALUES).to_csv(index=False),
    ],
)
def test_tables_without_names_or_labels(text, tmp_path):
    raw = read_raw(csv(tmp_path, text))
    assert (raw.rows.tolist(), raw.labels) == (VALUES, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n,4\n", "no value in row 3, column 1 (a)"),
        ("a,b\n1,2\n\n3,inf\n", "'inf' in row 4, column 2 (b)"),
        ("1,NA,3\n4,5,6\n", "'NA' in row 1, column 2"),
        (
            "a,species\n1,cat\n",
            "'cat' in row 2, column 2 (species), which is not a finite number; classes belong in a column named label",
        ),
        ("1,2\n3,4,5\n6,7\n", "3 cells in row 2, where the others have 2"),
        ("1,2,3\n4,5\n6,7,8\n", "no value in row 2, column 3"),
        ("a,b,label\n1,2,x\n3,4,\n", "no label in row 3"),
        ("a;b\n1,200;3\n", "may or may not be a decimal mark"),
        ("é,b\n1,2\n".encode("cp1252"), "not UTF-8"),
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n" * 100, "too few distinct rows: 2"),
        (
            "a,b,label\n" + "".join(f"{n},1,{'x' if n > 3 else 'rare'}\n" for n in range(200)),
            "4 distinct rows of class 'rare'",
        ),
        (",".join(["1"] * 20_000), "the limit is 16,384"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_table_is_named_with_the_cause(text, message, tmp_path):
    with pytest.raises(UserError, match=rf"data\.csv .*{re.escape(message)}"):
        read(Data(path=csv(tmp_path, text)))


@pytest.mark.parametrize(
    "arrays",
    [
        {"arr_0": PIXELS, "arr_1": LABELS},
        {
            "images": PIXELS[..., None],
            "labels": LABELS[:, None],
            "names": np.array(["a", "b", "c"]),
        },
        {"X": PIXELS[:, None], "y": np.eye(3)[LABELS]},
        {
            "x_test": PIXELS[:20],
            "x_train": PIXELS[20:],
            "y_train": LABELS[20:],
            "y_test": LABELS[:20],
        },
    ],
)
def test_npz_layouts(arrays, tmp_path):
    np.savez(tmp_path / "data.npz", **arrays)
    raw = read_raw(tmp_path / "data.npz")
    assert raw.image_shape == [6, 4]
    assert np.array_equal(raw.rows, PIXELS.reshape(120, -1))
    assert np.array_equal(raw.labels, LABELS)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([[1, 2], [3, np.nan]]), "nan in row 2, column 2"),
        (np.array([[1], [2, 3]], object), "Python objects or ragged rows"),
        (np.arange(5), "has the shape (5,)"),
        (np.array([["a", "b"]]), "should hold numbers"),
    ],
)
def test_a_faulty_array_is_named_with_the_cause(array, message, tmp_path):
    np.save(tmp_path / "data.npy", array)
    with pytest.raises(UserError, match=rf"data\.npy .*{re.escape(message)}"):
        read_raw(tmp_path / "data.npy")


def test_a_folder_in_mnists_format(tmp_path):
    for name, array in {
        "train-images-idx3-ubyte.gz": PIXELS,
        "train-labels.idx1-ubyte": LABELS,
    }.items():
        content = (
            bytes([0, 0, 8, array.ndim])
            + np.array(array.shape, ">u4").tobytes()
            + array.astype("u1").tobytes()
        )
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    raw = read_raw(tmp_path)
    assert (raw.rows.tobytes(), raw.labels.tolist()) == (PIXELS.tobytes(), LABELS.tolist())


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
    assert (raw.image_shape, raw.labels.tolist()) == ([6, 4], 6 * ["a class"])
    np.testing.assert_allclose(raw.rows, np.tile(grey.ravel(), (6, 1)), atol=1e-3)


def test_mixed_sizes_and_colours_become_one_shape(tmp_path):
    for name, size, colour in [
        ("a", (100, 50), "red"),
        ("b", (200, 100), "grey"),
        ("c", (640, 480), "blue"),
    ]:
        Image.new("L" if colour == "grey" else "RGB", size, colour).save(tmp_path / f"{name}.jpeg")
    raw = read_raw(tmp_path, max_side=32)
    assert (raw.image_shape, raw.labels) == ([16, 32, 3], None)
    np.testing.assert_allclose(raw.rows[:, :3], [[255, 0, 0], [128, 128, 128], [0, 0, 255]], atol=2)
    (tmp_path / "d.png").write_bytes(b"not a picture")
    with pytest.raises(UserError, match=r"unreadable image, .*d\.png"):
        read_raw(tmp_path)


def test_repeats_go_before_the_split_and_scaling_comes_from_the_training_rows(tmp_path):
    rows, labels = (
        RANDOM.normal([0, 1e9, 5], [1, 10, 0], (205, 3)),
        np.r_[np.arange(200) % 2, 5 * [2]],
    )
    np.savez(tmp_path / "data.npz", x=np.r_[rows, rows[:50]], y=np.r_[labels, labels[:50]])
    dataset = read(Data(path=tmp_path / "data.npz"))
    assert (dataset.description.repeats, len(dataset.train), len(dataset.valid)) == (50, 129, 31)
    assert np.bincount(dataset.test_labels).tolist() == [20, 20, 5]
    assert (dataset.train.min(0).tolist(), dataset.train.max(0).tolist()) == ([0, 0, 0], [1, 1, 0])
    restored = to_raw_units(dataset.train, dataset.description.scaling)
    origins = np.abs(restored[:, None] - rows).max(2).argmin(1)
    assert np.array_equal(labels[origins], dataset.train_labels)
    np.testing.assert_allclose(restored, rows[origins], atol=1e-4, rtol=0)


def test_large_arrays_of_images_are_shrunk(tmp_path):
    np.save(tmp_path / "data.npy", PIXELS.repeat(16, 1).repeat(16, 2))
    assert read(Data(path=tmp_path / "data.npy", max_side=24)).description.image_shape == [24, 16]


@given(st.sampled_from(["i1", "u1", "i8", "f2", "f8", "?"]), st.booleans())
def test_scaling_is_undone_whatever_the_type(dtype, by_column):
    rows = PIXELS.reshape(120, -1).astype(dtype)
    scaling = fit_scaling(rows, by_column)
    np.testing.assert_allclose(
        to_raw_units(to_unit_range(rows, scaling), scaling), rows.astype(float), atol=1e-4
    )
