"""Kills and full disks: a rerun gives what an undisturbed run gives."""

import json
import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import result_tables

KINDS = [
    "prepare",
    "train",
    "train_judge",
    "classify",
    "deform",
    "choose_step",
    "sample",
    "score",
    "assess",
    "chapter",
    "report",
]


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def running_job(snakemake, kind):
    for child in psutil.Process(snakemake.pid).children(recursive=True):
        try:
            command = child.cmdline()
        except psutil.Error:
            continue
        if command[1:3] == ["-m", "contractive.stages"] and f"/.jobs/{kind}/" in command[3]:
            return child
    return None


def test_a_killed_training_resumes_to_the_same_result_but_not_under_other_settings(study):
    target = "results/tiny/digits/parts/curves/rbm.csv"
    study.set(**{"models.rbm.updates": 1500})
    study.snakemake(target)
    undisturbed = (study.root / target).read_text()

    def interrupt():
        process = study.start("--force", target)
        wait_for(
            lambda: list(study.results.glob("digits/.jobs/train/rbm/*/training.cpu.pt")), process
        )
        running_job(process, "train").kill()
        process.communicate()
        assert not (study.root / target).exists()

    interrupt()
    assert "resuming after update" in study.snakemake(target)
    assert (study.root / target).read_text() == undisturbed

    interrupt()
    study.set(**{"models.rbm.updates": 100})
    assert "resuming" not in study.snakemake(target)


@pytest.mark.parametrize("job", ["prepare", "train/cae1", "sample/rbm"])
def test_a_full_disk_gives_a_message_and_no_output(job, study):
    folder = study.results / "digits/.jobs" / job
    outputs = json.loads((folder / "cost.json").read_text())["outputs"]
    (job_file,) = set(folder.glob("*.json")) - {folder / "cost.json"}
    for output in outputs:
        (study.root / output).unlink()
    result = subprocess.run(
        [sys.executable, "-m", "contractive.stages", job_file, "0", *outputs],
        cwd=study.root,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 1
    assert result.stderr.startswith("error: ")
    assert not any((study.root / output).exists() for output in outputs)
    assert not list(study.results.glob("**/.partial*"))


@pytest.mark.slow
def test_kills_in_each_kind_of_stage_change_no_table(checkout, finished):
    for number, kind in enumerate(KINDS):
        process = checkout.start("--until", kind, start_new_session=True, stdout=subprocess.DEVNULL)
        job = wait_for(lambda: running_job(process, kind), process)  # noqa: B023
        time.sleep(0.8)
        if number % 2 and job.is_running():
            job.kill()
            process.wait()
        else:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            checkout.snakemake("--unlock")
    checkout.snakemake()
    assert result_tables(checkout.results) == result_tables(finished.results)
    assert not list(checkout.results.glob("**/.partial*"))


def test_the_documented_way_past_a_stale_lock_needs_no_option(checkout):
    lock = checkout.root / ".snakemake/locks/0.output.lock"
    lock.parent.mkdir(parents=True)
    lock.write_text("results/paper/report.html")
    subprocess.run([sys.executable, "-m", "snakemake", "--unlock"], cwd=checkout.root, check=True)
    assert not lock.exists()
