"""Tables, as people really save them."""

import re

import numpy as np
import pandas as pd
import pytest

from contractive.data.own.files import read_raw
from contractive.data.own.reader import inspect, read
from contractive.data.own.summary import what_was_read
from contractive.errors import UserError
from contractive.settings.data import Data

VALUES = [[1.5, -2, 1200], [0.25, 4, 7]]
RANDOM = np.random.default_rng(0)
FEATURES = pd.DataFrame(RANDOM.normal(size=(30, 3)).round(2), columns=["a", "b", "c"])
NUMBERS = np.arange(30) % 3
WORDS = np.array(["red", "green", "blue"])[NUMBERS]
SERIAL = np.arange(1, 31)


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
        "a;b;c;label\r\n1,5;-2;1 200;x\r\n0,25;4;7;y\r\n".encode("cp1252"),
        "a\tb\tc\tlabel\r\n1.5\t-2\t1200\tx\r\n0.25\t4\t7\ty\r\n".encode("utf-16"),
        'a,b,c,label\r"1,5",-2,1200,x\r  \r# a comment\r"0,25",4,7,y\r',
        "# a b c label\n  1.5 -2 1200 x\n0.25   4 7 y\n",
        "Size,,Mass,\na,b,c,label\n1.5,-2,1200,x\n0.25,4,7,y",
        ',"a","b","c","label"\n0,1.5,-2,1200,x\n1,0.25,4,7,y\n',
    ],
)
def test_spellings_of_one_table(text, tmp_path):
    raw = read_raw(csv(tmp_path, text))
    assert (raw.examples.tolist(), raw.labels.tolist(), raw.columns) == (
        VALUES,
        ["x", "y"],
        ["a", "b", "c"],
    )


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2,1200\n0.25,4,7\n",
        "1.5 -2  1200\n0.25 4 7\n",
        "\ufeff1.5,-2,1200\n0.25,4,7\n",
        "1.5,-2,1200\n0.25,4,7\n".encode("utf-16"),
        "# made by a script\n1.5,-2,1200\n0.25,4,7\n",
        pd.DataFrame(VALUES).to_csv(),
        pd.DataFrame(VALUES).to_csv(index=False),
    ],
)
def test_tables_without_names_or_labels(text, tmp_path):
    raw = read_raw(csv(tmp_path, text))
    assert (raw.examples.tolist(), raw.labels) == (VALUES, None)


def table(tmp_path, columns, header=True, **options):
    text = FEATURES.assign(**columns).to_csv(index=False, header=header)
    return inspect(Data(path=csv(tmp_path, text), **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_their_encoding(encoding, tmp_path):
    raw = read_raw(csv(tmp_path, "Größe;°C;Art\n1;2;é\n3;4;ñ\n".encode(encoding)))
    assert (raw.columns, raw.labels.tolist()) == (["Größe", "°C"], ["é", "ñ"])


@pytest.mark.parametrize("suffix", [".amat", ".data", ".TXT"])
def test_other_names_for_text(suffix, tmp_path):
    (tmp_path / f"bits{suffix}").write_text("0 1 1 \n1 0 0 \n")
    assert read_raw(tmp_path / f"bits{suffix}").examples.tolist() == [[0, 1, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    ("columns", "options", "label", "ignored"),
    [
        ({"Id": SERIAL, "Class": NUMBERS}, {}, "Class", ["Id"]),
        ({"PatientID": SERIAL // 2, "Species": WORDS}, {}, "Species", ["PatientID"]),
        ({"file": [f"img{n}.png" for n in SERIAL], "colour": WORDS}, {}, "colour", ["file"]),
        ({"Unnamed: 0": SERIAL[::-1], "class_id": NUMBERS}, {}, "class_id", ["Unnamed: 0"]),
        ({"y": NUMBERS}, {}, "y", []),
        ({"d": WORDS}, {"header": False}, "column 4", []),
        ({"d": NUMBERS}, {"header": False, "label": "4"}, "column 4", []),
        ({"d": NUMBERS, "e": WORDS}, {"label": "D", "ignore": ["e"]}, "d", ["e"]),
        ({"label": NUMBERS}, {"ignore": ["label"]}, None, ["label"]),
    ],
)
def test_classes_and_identifiers_are_not_features(columns, options, label, ignored, tmp_path):
    found = table(tmp_path, columns, **options)
    assert (found.examples, found.features) == (30, 3)
    assert (found.label, list(found.ignored)) == (label, ignored)
    assert list(found.classes.values()) == ([10, 10, 10] if label else [])


@pytest.mark.parametrize(
    ("columns", "options", "note"),
    [
        ({"x": NUMBERS / 2, "y": NUMBERS}, {}, ""),
        ({"ID": SERIAL / 4, "on": NUMBERS > 0}, {}, ""),
        ({"target": SERIAL / 4}, {}, "--ignore target"),
        ({"year": 1990 + SERIAL}, {}, "--ignore year"),
        ({"d": NUMBERS}, {"header": False}, "--label 4"),
        ({"Class": NUMBERS}, {"label": "none"}, ""),
    ],
)
def test_a_doubtful_column_of_numbers_stays_a_feature(columns, options, note, tmp_path):
    found = table(tmp_path, columns, **options)
    assert (found.features, found.classes) == (3 + len(columns), {})
    assert note in what_was_read(found)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"target": NUMBERS, "species": WORDS}, {}, "target.*species.*--label.*--ignore"),
        ({"d": WORDS, "e": WORDS}, {}, "words in d and e.*--label.*--ignore d"),
        ({"d": [f"{n} cm" for n in SERIAL]}, {}, "'1 cm' in row 2.*--ignore d"),
        ({}, {"label": "kind"}, r"nothing named 'kind' \(--label\): choose from a, b and c"),
        ({}, {"ignore": ["kind"]}, r"nothing named 'kind' \(--ignore\)"),
    ],
)
def test_an_ambiguous_table_names_the_option(columns, options, message, tmp_path):
    with pytest.raises(UserError, match=message):
        table(tmp_path, columns, **options)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["red", "Red", "red ", "dark  blue", "dark blue"], {"dark blue": 12, "red": 18}),
        (["0", "0.0", "10", "2", "other"], {"0": 12, "2": 6, "10": 6, "other": 6}),
        (
            list("abcdefghijklmnoABCDEFGHIJKLMNO"),
            dict.fromkeys("abcdefghijklmnoABCDEFGHIJKLMNO", 1),
        ),
    ],
)
def test_spellings_of_one_class(labels, classes, tmp_path):
    assert table(tmp_path, {"label": np.resize(labels, 30)}).classes == classes


def test_a_column_can_give_the_split(tmp_path):
    labels = np.where(SERIAL > 24, "", WORDS)
    found = table(tmp_path, {"set": np.where(SERIAL > 24, "Test", "Train"), "label": labels})
    assert (found.split, list(found.classes.values())) == ({"train": 24, "test": 6}, [8, 8, 8])


@pytest.mark.parametrize(
    ("names", "shape"),
    [
        ([f"pixel{n}" for n in range(16)], [4, 4]),
        ([f"{row}x{column}" for row in (1, 2) for column in range(1, 9)], [2, 8]),
        ([f"pixel_{row}_{column}" for row in range(4) for column in range(4)], [4, 4]),
        ([f"V{n}" for n in range(16)], None),
    ],
)
def test_pixel_columns_are_images(names, shape, tmp_path):
    pixels = pd.DataFrame(RANDOM.integers(256, size=(30, 16)), columns=names)
    saved = pixels[sorted(names) if shape else names].assign(label=NUMBERS)
    raw = read_raw(csv(tmp_path, saved.to_csv(index=False)))
    assert (raw.image_shape, raw.examples.tolist()) == (shape, pixels.to_numpy().tolist())


@pytest.mark.parametrize(
    "header", ["0,1,2,target", "400,410,420,oil", "4.5,4.7,5.2,sample", "2020,2021,2022,country"]
)
def test_numbers_can_be_column_names(header, tmp_path):
    raw = read_raw(csv(tmp_path, f"{header}\n1.5,-2,1200,x\n0.25,4,7,y\n"))
    assert (raw.examples.tolist(), raw.columns) == (VALUES, header.split(",")[:3])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n,4\n", "a missing value in row 3, column 1 (a)"),
        ("a,b,label\n1,2,0\n3,?,1\n", "a missing value, '?', in row 3, column 2 (b): fill it in"),
        ("a,b\n1,2\n\n3,inf\n", "'inf' in row 4, column 2 (b)"),
        ("a,b\n1,2\n#DIV/0!,4\n5,6\n", "'#DIV/0!' in row 3, column 1 (a)"),
        ("1,NA,3\n4,5,6\n", "'NA', in row 1, column 2"),
        ("1,2\n3,4,5\n6,7\n", "3 cells in row 2, where the others have 2"),
        ("a,b\n" + "1,2\n" * 300 + "3,4,5,6\n", "4 cells in row 302, where the others have 2"),
        ("1,2,3\n4,5\n6,7,8\n", "a missing value in row 2, column 3"),
        ("a,b,label\n1,2,x\n3,4,\n", "no label in row 3"),
        ("a;b\n1,200;3\n", "may or may not be a decimal mark"),
        ("2,2,cat,dog,eel\n1,2,3,4,0\n5,6,7,8,1\n", "first line that is neither"),
        ("2,3,ill,well\n1,2,3,4,5,0\n5,6,7,8,9,1\n", "first line that is neither"),
        ("id,a,b\n1,2,3\n2,4,5\nTotal,6,8\n", "'Total' in row 4"),
        ("a;b\n1,5;2.563\n", "'2.563' in row 2, column 2 (b), but decimal commas elsewhere"),
        (b"PK\x03\x04\x14\x00\x00\x08", "is not plain text"),
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n" * 100, "too few distinct examples: 2"),
        (
            "a,b,label\n" + "".join(f"{n},1,{'x' if n > 3 else 'rare'}\n" for n in range(200)),
            "4 distinct examples of class 'rare'",
        ),
        (",".join(["1"] * 20_000), "the limit is 16,384"),
        ("1,2\n" * 3_100_000, "rows, and the limit is 2,000,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_table_is_named_with_the_cause(text, message, tmp_path):
    with pytest.raises(UserError, match=rf"data\.csv .*{re.escape(message)}"):
        read(Data(path=csv(tmp_path, text)))
