"""The Slurm profile: its resources against measured cost, and a part of the demo on a Slurm of one node."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import pandas as pd
import pytest
import yaml
from support import PUBLISHED, ROOT, contractive

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/finished.txt
ProctrackType=proctrack/linuxproc
MinJobAge=3600
SchedulerParameters=batch_sched_delay=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=all Nodes=ALL Default=YES
"""


def test_each_rules_resources_cover_its_measured_cost():
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    costs = pd.concat(map(pd.read_csv, PUBLISHED.rglob("cost.csv")))
    for rule, most in costs.groupby("rule")[["seconds", "peak_mb"]].max().iterrows():
        given = profile["default-resources"] | profile["set-resources"].get(rule, {})
        assert given["mem_mb"] >= 1.5 * most["peak_mb"], rule
        assert given["runtime"] * 60 >= 4 * most["seconds"], rule


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def slurm(tmp_path_factory, monkeypatch):
    """A controller and a node of its own, on loopback. Gives the file that lists finished jobs."""
    folder, host = tmp_path_factory.mktemp("slurm"), socket.gethostname().partition(".")[0]
    values = {
        "host": host,
        "folder": folder,
        "user": getpass.getuser(),
        "ports": [free_port(), free_port()],
    }
    (folder / "slurm.conf").write_text(CONFIGURATION.format(**values))
    (folder / "key").write_bytes(os.urandom(128))
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    # The plugin hides that variable from srun, which would then look for the system's Slurm.
    wrapper = f'#!/bin/sh\nSLURM_CONF={folder}/slurm.conf exec {shutil.which("srun")} "$@"'
    (folder / "srun").write_text(wrapper)
    (folder / "srun").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    files = {"socket": "socket", "key-file": "key", "pid-file": "munge.pid", "seed-file": "seed"}
    munge = [
        "munged",
        "--foreground",
        "--force",
        *(f"--{key}={folder / name}" for key, name in files.items()),
    ]
    with ExitStack() as daemons:
        for command in (munge, ["slurmctld", "-D"], ["slurmd", "-D"]):
            daemons.callback(daemons.enter_context(subprocess.Popen(command)).terminate)
            time.sleep(2)
        yield folder / "finished.txt"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("slurmctld") or os.geteuid(), reason="needs Slurm, and root")
def test_a_path_from_data_to_a_table_runs_through_slurm(slurm, tmp_path):
    target = "results/demo/tables/ranks.csv"
    options = ["--workflow-profile", ROOT / "profiles/slurm", "--slurm-status-command", "squeue"]
    brisk = ["--slurm-init-seconds-before-status-checks", 2, "--seconds-between-status-checks", 2]
    result = contractive("run", "--demo", target, *options, *brisk, cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "cae2" in set(pd.read_csv(tmp_path / target)["sampler"])
    jobs = slurm.read_text().splitlines()
    assert len(jobs) == 10
    assert all("JobState=COMPLETED" in job for job in jobs)
