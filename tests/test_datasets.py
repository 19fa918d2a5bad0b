"""The paper's data sets: generated files of their layouts, and the real ones where they are at hand."""

from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from support import mirrored, tfd_variables

from contractive.data import cifar10, covertype, fer2013, mnist, reuters, silhouettes, tfd
from contractive.data.alignment import align
from contractive.data.dataset import Role
from contractive.data.scaling import fit_contrast, normalise_contrast
from contractive.data.sources import DataError
from contractive.settings.data import Data, Split


def needs(dataset):
    return pytest.mark.skipif(not mirrored(dataset), reason=f"no local copy of {dataset}")


def assert_no_leak(dataset):
    rows = np.concatenate([dataset.train, dataset.valid, dataset.test])
    assert len({row.tobytes() for row in rows}) == len(rows)
    assert np.ptp(rows, axis=1).min() > 0
    tested = dataset.folds == Role.TEST
    assert (tested.sum(1) == 1).all()
    assert np.array_equal(dataset.folds == Role.VALID, np.roll(tested, -1, 1))
    counts = np.stack([np.bincount(dataset.test_labels[part]) for part in tested.T])
    assert np.ptp(counts, axis=0).max() <= 1


def test_fer2013_drops_repeats_and_constant_images_before_splitting():
    pixels = np.random.default_rng(0).integers(256, size=(200, 48 * 48))
    pixels[[7, 150, 151]], pixels[199], pixels[[20, 160]] = pixels[3], pixels[170], [[0], [9]]
    usage = 100 * ["Training"] + 50 * ["PublicTest", "PrivateTest"]
    table = {
        "emotion": np.arange(200) % 7,
        "pixels": [" ".join(map(str, row)) for row in pixels],
        "Usage": usage,
    }
    dataset = fer2013.arrange(pd.DataFrame(table), Data(reader="fer2013", split=Split(held_out=10)))
    assert (len(dataset.train), len(dataset.valid), len(dataset.test)) == (88, 10, 96)
    assert_no_leak(dataset)


@needs("fer2013")
@pytest.mark.slow
def test_real_fer2013_has_no_leak():
    dataset = fer2013.read(Data(reader="fer2013"))
    assert (len(dataset.train), len(dataset.valid), len(dataset.test)) == (25_472, 2000, 6561)
    assert_no_leak(dataset)


@needs("mnist")
def test_real_mnist():
    dataset = mnist.read(Data(reader="mnist"))
    assert [rows.shape for rows in (dataset.train, dataset.valid, dataset.test)] == [
        (50_000, 784),
        *2 * [(10_000, 784)],
    ]
    assert (dataset.train.min(), dataset.train.max()) == (0, 1)
    assert dataset.test_labels[:4].tolist() == [7, 2, 1, 0]


@needs("silhouettes")
def test_real_silhouettes_are_the_right_way_up():
    dataset = silhouettes.read(Data(reader="silhouettes"))
    assert (len(dataset.train), len(dataset.valid), len(dataset.test)) == (4100, 2264, 2307)
    aeroplanes = dataset.train_labels == 0
    shape = 1 - dataset.train[aeroplanes].mean(0).reshape(28, 28)
    assert shape.sum(1).max() > 1.2 * shape.sum(0).max()  # the body lies level
    assert shape[:14].sum() < shape[14:].sum()  # with only the tail fin above it


def read_tfd(path, variables):
    savemat(path, variables)
    return tfd.read(Data(reader="tfd", path=path, split=Split(held_out=50)))


def test_tfd_keeps_its_own_folds_and_unlabelled_set(tmp_path):
    variables = tfd_variables()
    dataset, labelled = read_tfd(tmp_path / "faces.mat", variables), variables["labs_ex"][:, 0] > 0
    assert (len(dataset.train), len(dataset.valid), dataset.train_labels) == (250, 50, None)
    np.testing.assert_allclose(
        dataset.test.reshape(-1, 48, 48) * 255, variables["images"][labelled], atol=1e-4
    )
    assert np.array_equal(dataset.folds, variables["folds"][labelled])
    assert np.array_equal(dataset.test_labels + 1, variables["labs_ex"][labelled, 0])
    assert_no_leak(dataset)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("folds", None, "lacks the variable 'folds'"),
        ("images", lambda images: images[:, :32], "'images' of shape"),
        ("images", lambda images: images / 255, "from 0 to 255"),
        ("folds", lambda folds: folds.clip(max=2), "no labelled test rows"),
    ],
)
def test_a_wrong_tfd_file_is_named_with_the_cause(name, change, cause, tmp_path):
    variables = tfd_variables()
    original = variables.pop(name)
    with pytest.raises(DataError, match=f"faces.mat .*{cause}"):
        read_tfd(tmp_path / "faces.mat", variables | ({name: change(original)} if change else {}))


@pytest.mark.parametrize("kept", [0, 100, 50_000])
def test_a_truncated_tfd_file_is_named(kept, tmp_path):
    path = tmp_path / "faces.mat"
    savemat(path, tfd_variables())
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(DataError, match=r"faces\.mat is cut short"):
        tfd.read(Data(reader="tfd", path=path))


def test_preprocessing_removes_brightness_with_a_gain_from_the_training_rows():
    train = np.random.default_rng(0).uniform(0.3, 0.5, (50, 30)).astype(np.float32)
    scaling = fit_contrast(train, "centre")
    brighter, flatter = (
        normalise_contrast(train + 0.2, scaling),
        normalise_contrast(train / 2, scaling),
    )
    np.testing.assert_allclose(brighter, normalise_contrast(train, scaling), atol=1e-5)
    assert (train.std(), flatter.std()) == pytest.approx((0.2, 0.1), abs=0.002)


def test_covertype_is_class_two_against_the_rest_in_a_split_without_overlap():
    table = np.c_[np.arange(700), np.arange(700) % 7 * 10, np.arange(700) % 7 + 1]
    data = covertype.arrange(table, Split(held_out=100))
    parts = {name: getattr(data, name) for name in ("train", "valid", "test")}
    assert [rows.shape for rows in parts.values()] == [(500, 2), (100, 2), (100, 2)]
    assert not set(data.train[:, 0]) & {*data.valid[:, 0], *data.test[:, 0]} - {0, 1}
    for name, rows in parts.items():
        assert (getattr(data, f"{name}_labels") == np.isclose(rows[:, 1], 1 / 6)).all()


def test_alignment_undoes_shifts_fits_on_training_images_and_ranks_junk_last():
    random, (down, across) = np.random.default_rng(0), np.mgrid[:48, :48]
    spots = [(17, 15, 3), (17, 32, 3), (27, 23.5, 2), (35, 20, 3), (35, 27, 3)]
    face = (
        1
        - sum(np.exp(-((down - y) ** 2 + (across - x) ** 2) / (2 * s**2)) for y, x, s in spots) / 2
    )
    faces = np.stack([np.roll(face, shift, (0, 1)) for shift in random.integers(-2, 3, (40, 2))])
    images = np.r_[faces, random.random((5, 48, 48))].astype(np.float32)
    warped, cosines = align(images, np.arange(30), 0.85)
    assert warped[:40].var(0).sum() < faces.var(0).sum() / 5
    assert cosines[40:].max() < cosines[:40].min()
    images[30:] = 1 - images[30:]
    np.testing.assert_allclose(align(images, np.arange(30), 0.85)[0][:30], warped[:30], atol=1e-5)


def test_alignment_does_not_magnify_rounding_errors():
    images = np.random.default_rng(0).random((100, 48, 48), np.float32)
    # Summed in another order, the mean face is rounded differently, as on another processor.
    first, second = (align(images, np.arange(100)[::way].copy(), 0.85) for way in (1, -1))
    for ours, theirs in zip(first, second, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_votes_label_the_faces_and_only_clear_ones_are_tested():
    random, classes = np.random.default_rng(0), np.arange(120) % 2
    table = pd.DataFrame(
        0, range(120), ["anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral"]
    )
    votes = np.where(np.arange(120) < 100, 6, 5)
    table = table.assign(
        happiness=votes * classes,
        neutral=votes * (1 - classes),
        emotion=0,
        Usage=["Training"] * 60 + ["PublicTest"] * 60,
        pixels=[" ".join(map(str, own)) for own in random.integers(256, size=(120, 2304))],
    )
    dataset = fer2013.arrange(table, Data(reader="fer2013", votes=6, split={"held_out": 10}))
    assert dataset.test_labels.tolist() == [6, 3] * 20
    assert len(dataset.train) == 50


def test_cifars_planes_become_colour_pixels():
    record = bytes([7] + [255] * 1024 + [0] * 1024 + [51] * 1024)
    dataset = cifar10.arrange(record * 4, record, Split(held_out=1))
    np.testing.assert_allclose(dataset.test.reshape(32, 32, 3)[5, 9], [1, 0, 0.2])
    assert dataset.test_labels.tolist() == [7]


def test_reuters_keeps_single_topics_and_takes_its_words_from_training_articles():
    articles = {f"training/{n} grain": "Wheat and WHEAT prices" for n in range(4)}
    articles |= {"training/8 grain oil": "mixed", "test/9 oil": "unseen prices"}
    with ZipFile(BytesIO(), "w") as archive:
        archive.writestr("reuters/cats.txt", "\n".join(articles))
        for line, text in articles.items():
            archive.writestr(f"reuters/{line.split()[0]}", text)
        dataset = reuters.arrange(archive, Split(held_out=1))
    assert dataset.description.columns == ["prices", "wheat"]
    assert (dataset.train.tolist(), dataset.test.tolist()) == ([[1, 1]] * 3, [[1, 0]])
    assert dataset.test_labels.tolist() == [1]
