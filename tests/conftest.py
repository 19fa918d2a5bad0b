import pytest
import torch
from hypothesis import settings
from support import Checkout

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def denormals():
    """A stage that runs in this process flushes them to zero, which Hypothesis refuses."""
    torch.set_flush_denormal(False)


@pytest.fixture
def generator():
    return torch.Generator().manual_seed(0)


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project in which nothing has run."""
    return Checkout.create(tmp_path / "checkout")


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The one tiny study that the workflow tests share. Tests that edit it take `study`."""
    checkout = Checkout.create(tmp_path_factory.mktemp("finished") / "a checkout")
    checkout.snakemake()
    return checkout


@pytest.fixture
def study(finished, tmp_path):
    return finished.copy(tmp_path / "study")


@pytest.fixture(scope="session")
def extended(finished, tmp_path_factory):
    """The same study after `extended`, for the slow tests."""
    checkout = finished.copy(tmp_path_factory.mktemp("extended") / "study")
    checkout.snakemake("extended")
    return checkout
