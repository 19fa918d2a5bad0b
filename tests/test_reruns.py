"""A job is known by its content: exactly what changed is computed, and nothing stale survives."""

import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from support import ROOT, SAMPLERS, Checkout, contractive, of, result_tables, rules

from contractive.jobs.identity import imported_by

TABLES = [f"results/tiny/tables/{name}.csv" for name in ("parzen", "curves", "quality")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def disk(folder):
    statuses = [path.stat() for path in folder.rglob("*") if path.is_file()]
    return sum({status.st_ino: status.st_size for status in statuses}.values())


def test_dates_cores_and_cosmetic_edits_rerun_nothing(study):
    study.set()  # sorts the keys and drops the comments
    study.edit("config.yaml", "study: paper", "# a comment\nstudy: paper")
    study.edit("src/contractive/models/stack.py", '"""Tied-', '# a comment\n\n"""Reworded: tied-')
    shutil.rmtree(study.root / ".snakemake")
    for number, path in enumerate(sorted(study.root.rglob("*"))):
        os.utime(path, (0, 1e9 + number * 7919 % 1000))
    assert not study.pending("--cores", "16")
    assert study.snakemake().endswith("The report is results/tiny/report.html\n")


def test_a_dry_run_writes_nothing_and_names_no_report(study):
    before = contents(study.root / "results")
    output = study.snakemake("-n", "--config", "seed=3")
    assert "rule control" in output
    assert "Expect about" in output
    output += contractive("run", "--demo", "-n", cwd=study.root).stdout
    assert "The report is" not in output
    assert contents(study.root / "results") == before


def test_a_sampling_setting_reruns_sampling_and_no_training(study):
    study.set(**{"sampling.burn_in": 30})
    jobs = study.pending()
    assert of("sample", jobs) == of("score", jobs) == of("sample_quality", jobs) == SAMPLERS
    assert {"judge_claims", "report"} <= jobs
    assert not {"prepare", "train", "train_judge", "sensitivity", "classify"} & rules(jobs)


def test_the_invariance_weight_retrains_only_cae2ps_second_layer(study):
    study.set(**{"models.cae2p.invariance.weight": 0.123})
    jobs = study.pending()
    assert of("train", jobs) == of("classify", jobs) == of("export", jobs) == {"cae2p"}
    assert "sensitivity" in jobs
    assert "sample" not in rules(jobs)


def test_an_edit_to_parzen_reruns_no_training(study):
    study.edit("src/contractive/evaluation/parzen.py", "= 1000", "= 999")
    jobs = study.pending()
    assert of("score", jobs) >= SAMPLERS
    assert not {"prepare", "train", "train_judge", "sensitivity", "classify"} & rules(jobs)


def test_an_edit_to_the_rbm_retrains_no_plain_cae(study):
    study.edit("src/contractive/models/rbm.py", "weight / 10", "weight / 11")
    assert of("train", study.pending()) == {"rbm", "dbn2", "cae2_calibrated"}


def test_an_edit_to_a_notebook_reruns_that_chapter_and_the_report(study):
    study.edit("notebooks/deviations.ipynb", "## Deviations", "## Departures")
    os.utime(study.root / "notebooks/deviations.ipynb", (0, 0))
    assert study.pending() == {"chapter/deviations", "report"}


def test_an_edit_that_changes_no_output_stops_there(study):
    study.edit("src/contractive/data/digits.py", "def read(", "UNUSED = 1\n\n\ndef read(")
    assert study.computed(*TABLES) == {"prepare"}


def test_forcing_a_rule_computes_it_again(study):
    assert study.computed(*TABLES, "--forcerun", "train_judge") == {"train_judge"}
    forced = study.computed("results/tiny/tables/judges.csv", "--forceall")
    assert forced == {"prepare", "train_judge", "gather/judges"}


def test_deleted_and_truncated_files_are_restored_or_remade(study, finished):
    for name in (
        "digits/models/cae2.safetensors",
        "digits/trained/cae1.safetensors",
        "report.html",
    ):
        (study.results / name).unlink()
    for name in ("digits/samples/dbn2.npy", "digits/parts/parzen/cae2.csv", "tables/claims.csv"):
        (study.results / name).write_bytes(b"")
    assert not study.computed()
    assert result_tables(study.results) == result_tables(finished.results)

    model = "digits/trained/cae1.safetensors"  # now a link, so this spoils the store's copy too
    (study.results / model).write_bytes(b"")
    assert study.computed(*TABLES) == {"train/cae1"}
    for name in (model, "digits/samples/dbn2.npy", "report.html"):
        assert (study.results / name).read_bytes() == (finished.results / name).read_bytes()


def test_a_second_study_reuses_jobs_and_their_disk_and_cleaning_frees_its_own(study):
    results = study.root / "results"
    contractive("clean", cwd=study.root)  # which joins the links that copying has split
    alone = disk(results)
    study.set(study="second", **{"definitions.digits.models.cae2.contraction": 0.5})
    jobs = study.computed(*(path.replace("tiny", "second") for path in TABLES))
    assert of("train", jobs) == {"cae2", "cae2p", "cae2_calibrated"}
    assert not {"prepare", "train_judge", "control"} & rules(jobs)
    assert (results / "second/digits/samples/rbm.npy").samefile(
        results / "tiny/digits/samples/rbm.npy"
    )

    shutil.rmtree(results / "second")
    assert disk(results) > alone
    assert contractive("clean", cwd=study.root).stdout.startswith("Freed 0.")
    assert disk(results) == pytest.approx(alone, rel=0.002)  # a few records may stay
    study.set(study="tiny", **{"definitions.digits.models.cae2.contraction": 0.2})
    assert not study.pending()


def test_data_that_is_moved_away_gives_one_message_and_loses_nothing(checkout):
    path, target = checkout.root / "mine.npy", "results/tiny/mine/trained/rbm.safetensors"
    np.save(path, np.random.default_rng(0).random((200, 5)))
    search = {"contraction_search": None}
    checkout.set(datasets=["mine"], **{"definitions.mine": {"data": {"path": path.name}, **search}})
    assert checkout.computed(target) == {"prepare", "train/rbm"}
    path.rename(path.with_stem("away"))
    assert checkout.snakemake(target, fails=True).endswith("\nerror: mine.npy does not exist.\n")
    path.with_stem("away").rename(path)
    assert not checkout.pending(target)


def test_dropping_a_sampler_drops_its_rows(study):
    study.set(**{"samplers.rbm": None})
    study.snakemake(*TABLES)
    assert "rbm" not in set(study.table("parzen")["sampler"])


def test_identities_cover_what_each_stage_imports_and_no_stage_needs_snakemake():
    paths = (ROOT / "src/contractive/stages").glob("*/[a-z]*.py")
    stages = [f"contractive.stages.{path.parent.name}.{path.stem}" for path in paths]
    script = """if True:
        import importlib, sys
        sys.modules["snakemake"] = None
        for stage in sys.argv[1:]:
            importlib.import_module(stage)
            ours = [name for name in sys.modules if name.startswith("contractive")]
            print(*(name for name in ours if not name.startswith("contractive.settings")))
            for name in ours:
                del sys.modules[name]
    """
    lines = subprocess.check_output([sys.executable, "-c", script, *stages], text=True).splitlines()
    for stage, line in zip(stages, lines, strict=True):
        assert set(line.split()) <= imported_by([stage]), stage


CHOICES = {"seed": [0, 3], "models.cae2.updates": [60, 40], "sampling.burn_in": [20, 30]}
FILES = ["digits/trained/cae2.safetensors", "digits/samples/cae2.npy", "digits/data.safetensors"]
STEPS = st.one_of(
    *(
        st.tuples(st.just("set"), st.just(key), st.sampled_from(own))
        for key, own in CHOICES.items()
    ),
    st.tuples(st.sampled_from(["run", "dry run", "copy", "edit"])),
    st.tuples(st.just("kill"), st.integers(1, 8)),
    st.tuples(st.just("delete"), st.sampled_from([*FILES, "tables/parzen.csv", "digits/parts"])),
    st.tuples(st.just("truncate"), st.sampled_from([FILES[1], "digits/parts/parzen/cae2.csv"])),
)


def small(root, chosen):
    checkout = Checkout.create(root)
    dropped = {f"samplers.{name}": None for name in SAMPLERS - {"cae2"}}
    checkout.set(**dropped, **chosen, seeds=1, sensitivity=None, classification=None)
    return checkout


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """The tables of a run from nothing, for each choice of settings."""
    known = {}

    def tables(chosen):
        if str(chosen) not in known:
            checkout = small(tmp_path_factory.mktemp("fresh"), chosen)
            checkout.snakemake(*TABLES)
            known[str(chosen)] = result_tables(checkout.results)
        return known[str(chosen)]

    return tables


def kill_after(checkout, jobs):
    records = checkout.root / "results/.store/jobs"
    goal = len(list(records.glob("*"))) + jobs
    process = checkout.start(*TABLES, start_new_session=True, stdout=subprocess.DEVNULL)
    while process.poll() is None and len(list(records.glob("*"))) < goal:
        time.sleep(0.01)
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        checkout.snakemake("--unlock")


@pytest.mark.slow
@settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(steps=st.lists(STEPS, min_size=4, max_size=7))
def test_any_history_ends_in_a_fresh_runs_tables_and_trains_nothing_twice(
    steps, fresh, tmp_path_factory
):
    chosen = {key: values[0] for key, values in CHOICES.items()}
    checkout, finished = small(tmp_path_factory.mktemp("history"), chosen), set()
    for action, *details in [("run",), *steps, ("run",)]:
        match action:
            case "set":
                chosen[details[0]] = details[1]
                checkout.set(**chosen)
            case "edit":
                checkout.edit("src/contractive/models/cae.py", "\ndef fit(", "\n# why\ndef fit(")
            case "dry run":
                checkout.pending(*TABLES)
            case "copy":
                copy = tmp_path_factory.mktemp("copy") / "checkout"
                subprocess.run(["cp", "-r", checkout.root, copy], check=True)
                checkout = Checkout(copy)
            case "delete":
                subprocess.run(["rm", "-rf", checkout.results / details[0]], check=True)
            case "truncate" if (path := checkout.results / details[0]).exists():
                path.write_bytes(b"")
            case "kill" | "run":
                with checkout.watch() as computed:
                    kill_after(checkout, *details) if details else checkout.snakemake(*TABLES)
                seed, updates, _ = chosen.values()
                trained = {
                    (name, seed, name == "cae2" and updates) for name in of("train", computed)
                }
                assert not trained & finished
                finished |= trained
    assert result_tables(checkout.results) == fresh(chosen)
