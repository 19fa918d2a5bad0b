from collections import Counter

import pytest
from support import ROOT, config

from contractive.errors import UserError
from contractive.study import chapters, overlays
from contractive.study.config import merge
from contractive.study.launch import Launch
from contractive.study.plan import Plan


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("sampling.sampels", 5, "sampling.sampels: unknown key; did you mean samples?"),
        ("sedes", 5, "sedes: unknown key; did you mean seeds?"),
        (
            "models.cae1.contraction",
            -1,
            "models.cae1.contraction: should be greater than or equal to 0",
        ),
        ("models.cae1.contraction", float("nan"), "models.cae1.contraction"),
        ("models.cae1.gibbs_steps", 2, "models.cae1.gibbs_steps: unknown key"),
        ("models.cae1.kind", "gan", "models.cae1: "),
        ("models.cae1.below", "cae2", "models.cae1.below: leads round in a circle"),
        ("models.cae2.below", "rbm", "models.cae2.below: 'rbm' is not one of"),
        ("models.cae2p.like", "cae3", "models.cae2p.like: 'cae3' is not one of"),
        (
            "models.cae1.invariance",
            {"weight": 1, "step_size": 1},
            "models.cae1.invariance: needs a layer below",
        ),
        ("samplers.rbm.chain", "jacobian", "samplers.rbm.model"),
        ("samplers.cae2.chain", "isotropic", "samplers.cae2: has a model's name"),
        ("study", "=1+1", "study: should be usable"),
        ("sensitivity.reference", "rbm", "sensitivity.reference"),
        (
            "definitions.mnist.models.rbm.updates",
            "many",
            "definitions.mnist.models.rbm.updates: should be a valid integer",
        ),
        ("definitions.mine", {"data": {}}, "definitions.mine.data: needs a path"),
        ("datasets", ["mnsit"], "datasets: 'mnsit' is not one of"),
        ("datasets", ["mnist", "mnist"], "listed twice"),
        ("device", "gpu", "device: "),
        ("study", "../up", "study: should be usable as the name of a folder"),
        ("study", "published", "study: the name 'published' is reserved"),
    ],
)
def test_a_fault_gets_one_line_that_names_the_key(key, value, message):
    with pytest.raises(UserError) as error:
        Plan(config(**{key: value}))
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_tuning_needs_as_many_trials_for_each_sampler():
    plan = Plan(config(**{"tune.grids.cae2": {"cae2.units": [1, 2]}}))  # other targets still run
    with pytest.raises(UserError, match=r"tune\.grids: each sampler must get the same number"):
        plan.stray_limits()


def test_numbers_that_arrive_as_text_are_numbers():
    typed, plain = (
        Plan(config(**{"models.cae1.learning_rate": rate})).study for rate in ("1e-3", 0.001)
    )
    assert typed == plain


def test_a_definition_amends_the_protocol_for_itself_alone():
    study = Plan(
        config(**{"definitions.digits.models.cae2.contraction": 7, "samplers.rbm": None})
    ).study
    digits, mnist = study.definitions["digits"], study.definitions["mnist"]
    assert digits.models["cae2"].contraction == digits.models["cae2p"].contraction == 7
    assert mnist.models["cae2"].contraction != 7
    assert "rbm" not in mnist.samplers


def test_cae2p_is_cae2_with_an_invariance_term_on_every_data_set():
    for definition in Plan(config()).study.definitions.values():
        assert (
            definition.models["cae2p"].model_copy(update={"invariance": None})
            == definition.models["cae2"]
        )


def test_variants_train_only_what_differs():
    plan = Plan(config())
    base = plan.repeated
    assert {run.trained("cae1") for run in plan.sweep} == {base.trained("cae1")}
    assert len({run.trained("cae2p") for run in plan.sweep}) == len(plan.sweep)
    assert base.trained("cae1") not in {run.trained("cae1") for run in plan.repeats[base]}
    assert [run.labels["sampler"] for run in plan.trials[::4]] == ["cae1", "cae2", "dbn2", "rbm"]


def test_a_key_set_twice_is_refused(tmp_path):
    (tmp_path / "twice.yaml").write_text("sampling:\n  samples: 100\n  samples: 200\n")
    with pytest.raises(
        UserError, match=r"sampling\.samples: is set twice, the second time on line 3"
    ):
        overlays.read(tmp_path / "twice.yaml")


def test_set_changes_one_setting_as_an_overlay_would():
    typed = [
        "sampling.burn_in=7",
        "samplers.rbm=null",
        "datasets=[digits]",
        "models.cae1.learning_rate=1e-4",
    ]
    (run,) = Launch.of(assignments=typed).plan.paper
    assert (run.settings.sampling.burn_in, run.settings.sampling.samples) == (7, 10_000)
    assert run.settings.models["cae1"].learning_rate == 1e-4
    assert "rbm" not in run.samplers


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("sampling.burn_in", "write KEY=VALUE"),
        ("samplng.burn_in=5", "did you mean sampling"),
        ("models.cae2.unit=5", "did you mean units"),
        ("models.dbn.units=5", "models.dbn: unknown name; did you mean dbn2"),
        ("definitions.minst.seed=5", "definitions.minst: unknown name; did you mean mnist"),
        ("definitions.mnist.models.ceae2.units=5", "did you mean cae2"),
        (
            "models.cae2.contraction=9",
            "changes nothing.*set definitions.mnist.models.cae2.contraction$",
        ),
        (
            "contraction_search.updates=9",
            "changes nothing.*set definitions.mnist.contraction_search.updates$",
        ),
    ],
)
def test_a_slip_is_refused_with_the_key_that_would_work(typed, message):
    with pytest.raises(UserError, match=message):
        Launch.of(assignments=["datasets=[mnist]", typed])


def test_a_setting_that_one_data_set_takes_is_not_refused():
    plan = Launch.of(assignments=["datasets=[mnist, digits]", "models.cae2.updates=9"]).plan
    assert [run.settings.models["cae2"].updates == 9 for run in plan.paper] == [False, True]


@pytest.mark.parametrize("name", ["config.yaml", "tiny.yaml"])
def test_a_config_of_format_1_opens_whole(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = ROOT / "tests/format_1" / name
    study = Launch.of(overlay=stored, name="old").plan.study
    written = overlays.read(stored)
    assert study.lecture.tangents.count == written["lecture"]["tangents"]["count"]
    for run in study.definitions.values():
        assert run.sampling.model_dump().items() >= written["sampling"].items()
        assert run.judge.units == written["judge"]["units"]


@pytest.mark.parametrize(
    ("typed", "seeds"),
    [
        ([], 3),
        (["datasets=[mine]"], 1),
        (["datasets=[mine]", "seeds=2"], 2),
        (["extended.seeds=4"], 4),
    ],
)
def test_users_own_data_has_one_seed_unless_they_ask_for_more(typed, seeds):
    changes = overlays.parse(["definitions.mine.data.path=mine.csv", *typed])
    assert Plan(merge(config(), changes) | overlays.implied([], changes)).study.seeds == seeds


def test_no_chapter_is_given_photographs_of_faces_or_users_examples_unless_they_allow_it():
    own = {"mine": {"data": {"path": "a"}}, "open": {"data": {"path": "b", "show": True}}}
    plan = Plan(
        config(
            datasets=["mnist", "fer2013", "tfd", *own],
            definitions=own | {"tfd": {"data": {"show": True}}},
        )
    )
    assert {
        plan.paper[3].samples(name).parent.name for name in ("training", "held_out", "kmeans")
    } == {"real"}
    given = [chapters.files(plan, "", name) for name in chapters.CHAPTERS]
    rows = {path for files in given for path in files.values()}
    real = {"training.npy", "held_out.npy", "kmeans.npy", "data.safetensors"}
    assert {path.parts[2] for path in rows if path.name in real} == {"mnist", "open"}


def test_a_study_can_do_without_the_baselines():
    removed = {
        f"{part}.{name}": None for part in ("models", "samplers") for name in ("rbm", "dbn2")
    }
    plan = Plan(config(**removed, **{"sensitivity.models": ["cae2", "cae2p"]}))
    assert plan.paper[0].models == ["cae1", "cae2", "cae2_calibrated", "cae2p"]


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("lecture.models.plain.unit", 5, "lecture.models.plain.unit: unknown key"),
        ("lecture.models.caeh2.below", "dae_salt", "lecture.models.caeh2.below: 'dae_salt' is not"),
        ("lecture.tangents.model", "caeh9", "lecture.tangents.model: 'caeh9' is not"),
        ("lecture.denoising.samplers", ["plain"], "lecture.denoising.samplers: 'plain' is not"),
        ("lecture.features.models", ["plane"], "lecture.features.models: 'plane' is not"),
        ("lecture.tasks.few.labels", [100, 100], "lecture.tasks: '100' is listed twice"),
        ("lecture.tasks.all.classifiers.cae.learning_rates", [0.1], "the same number of trials"),
        (
            "lecture.tasks.all.classifiers.cae.rate",
            1,
            "lecture.tasks.all.classifiers.cae.rate: unknown",
        ),
        (
            "lecture.elsewhere.covertype.models.caeh1.units",
            0,
            "covertype.models.caeh1.units: should",
        ),
    ],
)
def test_a_fault_in_the_lecture_names_its_key(key, value, message):
    with pytest.raises(UserError, match=message):
        Plan(config(**{key: value}))


def test_the_lecture_runs_on_its_own_data_and_goes_without_removed_models():
    assert Counter(run.dataset for run in Plan(config()).lecture) == {
        "mnist": 3,
        "cifar10": 3,
        "reuters": 3,
        "covertype": 1,
        "silhouettes": 1,
    }
    assert not Plan(config(datasets=["silhouettes"])).lecture
    assert not Plan(config(lecture=None)).lecture
    removed = dict.fromkeys(
        ["models.rbm", "models.dbn2", "samplers.rbm", "samplers.dbn2", "sensitivity"]
    )
    mnist, *_ = Plan(config(**removed)).lecture
    assert "rbm" not in mnist.described
    assert ("all", "dbn2") not in mnist.mistakes


def test_a_section_that_the_top_level_turns_off_is_off_though_a_definition_amends_it():
    assert not any(run.settings.classification for run in Plan(config(classification=None)).paper)


@pytest.mark.parametrize("dataset", ["mnist", "silhouettes", "fer2013"])
def test_each_data_set_is_tuned_on_its_own_grids_with_equal_trials(dataset):
    tree = config(**{"tune.dataset": dataset})
    grids, plan = tree["tune"]["elsewhere"].get(dataset, tree["tune"]["grids"]), Plan(tree)
    assert plan.stray_limits().keys() == {"cae1", "cae2", "rbm", "dbn2"}
    for run in plan.trials:
        assert list(run.labels["changes"]) == [
            f"models.{key}" for key in sorted(grids[run.labels["sampler"]])
        ]


def test_null_leaves_a_sampler_or_a_setting_out_of_the_search():
    others = {f"tune.grids.{name}": None for name in ("cae1", "cae2", "rbm")}
    grid = {"dbn2.weight_decay": None, "dbn2.units": [8, 16]}
    plan = Plan(merge(config(**others), {"tune": {"grids": {"dbn2": grid}}}))
    assert [run.labels["changes"] for run in plan.trials] == [
        {"models.dbn2.units": units} for units in (8, 16)
    ]
