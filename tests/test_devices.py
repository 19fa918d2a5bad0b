"""Device placement without a card, and agreement with the CPU where there is one."""

import subprocess
import sys

import pytest
import torch
from support import ON_DEVICE, ROOT, random_stack, rules

from contractive.evaluation import parzen
from contractive.evaluation.tangents import tangents
from contractive.jobs import hardware
from contractive.models import cae
from contractive.models.stack import Stack
from contractive.numerics.random import random_generator
from contractive.settings.stacks import CAE

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.mark.slow
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_each_stage_makes_every_tensor_on_its_own_device(device, extended, tmp_path):
    """Without a card, a tensor that names no device lands on `meta`, and fails as it would on one."""
    study = extended.copy(tmp_path / "study")
    if device == "cpu":
        meta = f"torch.set_default_device('meta' if call.stage.split('.')[-1] in {ON_DEVICE} else 'cpu')"
        study.edit("src/contractive/jobs/worker.py", "    try:\n", f"    {meta}\n    try:\n")
    study.set(device=device)
    assert rules(study.computed("extended", "--forcerun", *ON_DEVICE)) >= set(ON_DEVICE)


def test_a_card_that_cannot_run_a_kernel_gives_the_cpu_and_one_line(tmp_path, monkeypatch, capsys):
    (tmp_path / "nvidia-smi").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert hardware.gpus.__wrapped__("auto") == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("Running on the CPU")


def test_the_probe_runs_a_kernel(monkeypatch):
    def no_kernel(*arguments, **options):
        raise RuntimeError("no kernel image is available\nand pages of advice")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert hardware.cuda_fault() == "PyTorch cannot run on it (no kernel image is available)"


@needs_gpu
def test_the_gpu_agrees_with_the_cpu(generator):
    tensors = random_stack([30, 40, 20], generator, torch.float32).state_dict()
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
