"""A new family of generators is one module and one registration."""

import shutil

import numpy as np
from bs4 import BeautifulSoup
from support import ROOT, of

from contractive.numerics.products import LARGE


def test_a_new_family_a_denoiser_and_a_file_of_samples_reach_the_tables_and_the_report(study):
    shutil.copy(ROOT / "tests/toy_family.py", study.root / "src/contractive/models/toy.py")
    registration = 'FAMILIES = {\n    "toy": "contractive.models.toy:Toy",'
    study.edit("src/contractive/settings/family.py", "FAMILIES = {", registration)
    schedule, noise = {"updates": 100, "learning_rate": 0.01}, {"kind": "masking", "level": 0.3}
    np.save(study.root / "theirs.npy", np.random.default_rng(0).random((50, 8, 8)))
    study.set(
        **{
            "models.mine": {"kind": "toy", "hidden": LARGE // 64, "noise": 0.4, **schedule},
            "models.dae": {"kind": "dae", "units": 16, "corruption": noise, **schedule},
            "samplers.mine": {"model": "mine", "chain": "toy"},
            "samplers.dae": {"model": "dae", "chain": "masking"},
            "samplers.theirs": {"samples": "theirs.npy"},
            "sensitivity.models": ["cae2", "cae2p", "mine"],
        }
    )
    assert of("train", study.computed()) == {"mine", "dae"}

    assert {"theirs"} <= set(study.table("parzen")["sampler"]) & set(
        study.table("quality")["sampler"]
    )
    for table in ("parzen", "quality", "mixing"):
        assert {"mine", "dae"} <= set(study.table(table)["sampler"])
    assert "mine" in set(study.table("sensitivity")["model"])
    errors = study.table("curves").query("model == 'mine'")["validation_error"]
    assert errors.iloc[-1] < errors.iloc[0]
    assert (study.results / "digits/models/mine.safetensors").exists()
    page = BeautifulSoup((study.results / "report.html").read_text(), "html.parser")
    assert page.select('img[alt^="mine"]')
    assert page.select('img[alt^="theirs"]')
    assert "hidden 1024, noise 0.4" in page.get_text()

    study.edit("src/contractive/models/toy.py", "torch.tanh", "torch.relu")
    assert of("train", study.pending()) == {"mine"}
