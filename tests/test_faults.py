"""Kills and full disks: a rerun gives what an undisturbed run gives."""

import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest
from support import result_tables

KINDS = "prepare train train_judge classify sensitivity choose_step sample score chapter report"


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def workers(snakemake):
    """The children of its fork server."""
    return [job for child in psutil.Process(snakemake.pid).children() for job in child.children()]


def test_a_killed_training_resumes_to_the_same_result_but_not_under_other_settings(study):
    target, log = (
        "results/tiny/digits/parts/curves/rbm.csv",
        study.results / "digits/logs/train/rbm.log",
    )
    study.set(**{"models.rbm.updates": 1500})
    study.snakemake(target)
    undisturbed = (study.root / target).read_text()

    process = study.start("--force", target)
    wait_for(lambda: list(study.root.glob("results/.store/unfinished/*/training.cpu.pt")), process)
    workers(process)[0].kill()
    assert "the job was killed" in process.communicate()[0]
    assert not (study.root / target).exists()

    study.set(**{"models.rbm.updates": 100})
    study.snakemake(target)
    assert "resuming" not in log.read_text()
    study.set(**{"models.rbm.updates": 1500})
    study.snakemake(target)
    assert "resuming after update" in log.read_text()
    assert (study.root / target).read_text() == undisturbed


def test_a_full_disk_gives_a_message_and_no_output(study):
    study.set(**{"definitions.digits.data.split.seed": 1})
    target = "results/tiny/digits/data.safetensors"
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (10**5, 10**5))
    output, _ = study.start(target, preexec_fn=limit).communicate()
    assert "error: " in output
    assert "Traceback" not in output
    assert not (study.root / target).exists()
    assert not list(study.root.glob("results/**/.partial*"))


@pytest.mark.slow
def test_kills_in_each_kind_of_stage_change_no_table(checkout, finished):
    for number, kind in enumerate(KINDS.split()):
        process = checkout.start("--until", kind, start_new_session=True, stdout=subprocess.DEVNULL)
        patterns = f"**/logs/{kind}.log", f"**/logs/{kind}/*.log"
        wait_for(lambda: any(any(checkout.results.glob(own)) for own in patterns), process)  # noqa: B023
        if number % 2:
            for worker in workers(process):
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
            process.wait()
        else:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            checkout.snakemake("--unlock")
    checkout.snakemake()
    assert result_tables(checkout.results) == result_tables(finished.results)


def test_the_documented_way_past_a_stale_lock_needs_no_option(checkout):
    lock = checkout.root / ".snakemake/locks/0.output.lock"
    lock.parent.mkdir(parents=True)
    lock.write_text("results/paper/report.html")
    subprocess.run([sys.executable, "-m", "snakemake", "--unlock"], cwd=checkout.root, check=True)
    assert not lock.exists()
