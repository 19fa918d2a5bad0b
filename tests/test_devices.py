"""Device placement without a card, and agreement with the CPU where there is one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from support import ROOT, random_stack

from contractive.evaluation import parzen
from contractive.evaluation.tangents import tangents
from contractive.models import cae
from contractive.models.stack import Stack
from contractive.numerics.random import random_generator
from contractive.settings.training import CAE
from contractive.stages.__main__ import main

ON_DEVICE = "train train_judge choose_step sample deform classify store_tangents fine_tune"
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def jobs(rule):
    for record in sorted(Path("results").glob(f"**/.jobs/{rule}/**/cost.json")):
        (job,) = record.parent.glob("????????????????.json")
        yield job, list(map(Path, json.loads(record.read_bytes())["outputs"]))


@pytest.mark.slow
@pytest.mark.parametrize("gpus", [0, pytest.param(1, marks=needs_gpu)])
@pytest.mark.parametrize("rule", ON_DEVICE.split())
def test_a_stage_makes_every_tensor_on_its_own_device(rule, gpus, extended, tmp_path, monkeypatch):
    """Without a card, a tensor that names no device lands on `meta`, and fails as it would on one."""
    monkeypatch.chdir(extended.copy(tmp_path / "study").root)
    found = list(jobs(rule))
    assert found
    for job, outputs in found:
        for path in outputs:
            path.unlink()
        with torch.device("cpu" if gpus else "meta"):
            main(job, gpus, outputs)
        assert all(path.stat().st_size for path in outputs)


@needs_gpu
def test_the_gpu_agrees_with_the_cpu(generator):
    tensors = random_stack([30, 40, 20], generator, torch.float32).tensors()
    rows, noise = (
        torch.rand(500, 30, generator=generator),
        torch.randn(500, 20, generator=generator),
    )

    def results(device):
        stack = Stack.from_tensors({name: own.to(device) for name, own in tensors.items()})
        points, settings = (
            rows.to(device),
            CAE(units=20, contraction=0.1, updates=300, learning_rate=0.01),
        )
        _, curve = cae.fit(Stack([]), points, points, settings, random_generator(0, "fit", device))
        exact = [
            stack.jacobian_noise(stack.codes(points), noise.to(device)),
            tangents(stack, points[:5], 3, random_generator(0, "tangents", device))[1],
            parzen.log_likelihood(points[:250], points[250:], 0.3),
        ]
        return [own.cpu() for own in exact], curve[-1]["validation_error"]

    (ours, loss), (expected, expected_loss) = results("cuda"), results("cpu")
    torch.testing.assert_close(ours, expected, rtol=1e-3, atol=1e-3)
    assert loss == pytest.approx(expected_loss, rel=0.02)  # the two draw other random numbers


@pytest.mark.slow
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_the_benchmark_runs(device):
    command = [sys.executable, ROOT / "benchmarks/speed.py", "--small", "--device", device]
    table = subprocess.check_output(command, text=True)
    for work in ("CAE update", "RBM update", "Two-layer step", "Parzen search", "tangents"):
        assert work in table
