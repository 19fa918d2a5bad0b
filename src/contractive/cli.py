"""The `contractive` command. Each command imports what it needs, so that --help returns at once."""
# ruff: noqa: PLC0415

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from contractive.errors import UserError

_MOST_PICTURED = 10_000

Label = Annotated[
    str | None,
    Option(metavar="COLUMN", help="The column or array that holds the classes, or `none`."),
]
Ignore = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="A column, array or folder to leave out. It can be repeated."),
]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one setting, such as sampling.burn_in=500."),
]

app = typer.Typer(
    help="Train, sample and score contractive auto-encoders.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    demo: Annotated[
        bool, Option("--demo", help="Small sizes; on bundled digits unless --data is given.")
    ] = False,
    data: Annotated[
        Path | None, Option(help="Your data: a .csv, .npy or .npz file, or a folder of images.")
    ] = None,
    overlay: Annotated[Path | None, Option(help="A YAML file of settings to change.")] = None,
    name: Annotated[
        str | None, Option(help="The study's folder under results/ [default: the file's stem].")
    ] = None,
    assignments: Assignments = None,
    label: Label = None,
    ignore: Ignore = None,
) -> None:
    """Run a study in the current folder. Other arguments go to Snakemake: try -n, or extended."""
    from contractive.study.launch import Launch

    reading = {key: own for key, own in {"label": label, "ignore": ignore}.items() if own}
    launch = Launch.of(demo, data, overlay, name, assignments or (), reading)
    raise typer.Exit(launch.run(context.args))


@app.command()
def clean() -> None:
    """Free the stored results that no study in this folder uses."""
    from contractive.jobs import store

    print(f"Freed {store.clean() / 1e6:,.1f} MB.")


@app.command()
def sample(
    model: Annotated[Path, Argument(help="A file from results/STUDY/DATASET/models/.")],
    count: Annotated[int, Option("-n", "--count", min=1, help="How many samples.")],
    output: Annotated[Path, Option("-o", "--output", help="A .npy file of rows, or a .png sheet.")],
    step_size: Annotated[
        float | None, Option(help="Algorithm 1's σ [default: the model's].")
    ] = None,
    chains: Annotated[int, Option(min=1, help="Independent chains that share the count.")] = 1,
    seed: int = 0,
    raw_units: Annotated[
        bool, Option("--raw-units", help="Write .npy in the data file's units, not in [0, 1].")
    ] = False,
) -> None:
    """Draw samples from a saved model, after 1,000 steps of burn-in from noise."""
    kind = output.suffix.lower()
    if kind not in {".npy", ".png"}:
        raise UserError(f"{output} should end in .npy or .png")
    import numpy as np

    from contractive import api
    from contractive.jobs.files import atomic
    from contractive.report.pictures import sheet

    loaded = api.Model.load(model)
    if kind == ".png" and (not loaded.image_shape or count > _MOST_PICTURED):
        raise UserError(
            f"a sheet holds up to {_MOST_PICTURED:,} samples of a model of images: write a .npy"
        )
    scaled = kind == ".png" or not raw_units
    rows = api.sample(loaded, count, step_size=step_size, chains=chains, seed=seed, scaled=scaled)
    with atomic(output) as partial, partial.open("wb") as file:
        if kind == ".png" and loaded.image_shape:
            sheet(rows, loaded.image_shape, int(np.ceil(count**0.5))).save(file, "png")
        else:
            np.save(file, rows)


@app.command()
def inspect(
    path: Annotated[Path, Argument(help="A file or folder, as `run --data` takes.")],
    label: Label = None,
    ignore: Ignore = None,
) -> None:
    """Print what `run --data` would read, as JSON: the features, the classes and what is ignored."""
    from contractive.data.own import reader, summary
    from contractive.settings.data import Data

    description = reader.inspect(Data(path=path, label=label, ignore=ignore or []))
    text = json.dumps(summary.as_json(description), indent=2, ensure_ascii=False)
    typer.echo(text.encode(errors="backslashreplace"))  # JSON is UTF-8, whatever the locale


@app.command()
def parzen(
    samples: Annotated[
        Path, Argument(help="Any generator's samples, in a format that `run --data` reads.")
    ],
    test: Annotated[Path, Option(help="The real examples to score.")],
    valid: Annotated[
        Path | None, Option(help="Other real examples, on which to choose the bandwidth.")
    ] = None,
    bandwidth: Annotated[
        float | None, Option(help="The window's standard deviation, in place of --valid.")
    ] = None,
    label: Label = None,
    ignore: Ignore = None,
) -> None:
    """Print the test examples' Parzen log-likelihood under the samples, as JSON."""
    if (valid is None) == (bandwidth is None):
        raise UserError("give either --valid or --bandwidth")
    from contractive import api
    from contractive.data.own.files import read_alike
    from contractive.data.own.reader import describe
    from contractive.data.own.summary import what_was_read

    paths = [samples, test, *filter(None, [valid])]
    raws = read_alike(paths, label, ignore or [])
    drawn, real, *held_out = (raw.shaped() for raw in raws)
    score = api.parzen(drawn, real, valid=held_out[0] if held_out else None, bandwidth=bandwidth)
    for path, raw in zip(paths, raws, strict=True):
        pooled = "" if raw.parts is None else " All of its parts are used."
        print(f"{path}: {what_was_read(describe(raw)[0])}{pooled}", file=sys.stderr)
    print(json.dumps(score._asdict()))


@app.command()
def score(
    study: Annotated[Path, Argument(help="A finished study's folder, such as results/paper.")],
    samples: Annotated[
        Path, Argument(help="Any generator's samples, in a format that `run --data` reads.")
    ],
    dataset: Annotated[
        str | None, Option(metavar="NAME", help="Which data set, if the study has several.")
    ] = None,
    raw_units: Annotated[
        bool, Option("--raw-units", help="The samples are in the data file's units, not in [0, 1].")
    ] = False,
) -> None:
    """Print every measure of the samples against a study's test examples, as JSON."""
    from math import isfinite

    from contractive import api

    scores = api.score(study, samples, dataset=dataset, raw_units=raw_units)
    # JSON has no NaN, which is what a measure is where it cannot be taken.
    print(
        json.dumps({key: own if isfinite(own) else None for key, own in scores.items()}, indent=2)
    )


@app.command()
def publish(assignments: Assignments = None) -> None:
    """Copy this checkout's finished run to results/published/. It refuses if any job is out of date."""
    from contractive.study import publication

    publication.publish(assignments or ())
    print(f"Published to {publication.PUBLISHED}")


@app.command()
def compare(
    study: Annotated[Path, Argument(help="A study's folder.")] = Path("results/paper"),
    published: Annotated[Path, Option(help="The reference run, or any other study.")] = Path(
        "results/published"
    ),
) -> None:
    """Set two studies side by side, and say whether they agree within the spread between seeds."""
    from contractive.report.comparison import Comparison

    print(comparison := Comparison.of(study, published))
    raise typer.Exit(int(not comparison.passes))


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(f"error: {error}")
