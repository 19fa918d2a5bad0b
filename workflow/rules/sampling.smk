# Step sizes, samples, and the controls that they are compared with.

CONTROL = "training|held_out|kmeans|gaussian"


def chain_of(run, sampler):
    return dict(
        data=run.data,
        trained=run.trained(run.sampler(sampler).model),
        chain=run.sampler(sampler).chain,
        sampling=run.settings.sampling,
        seed=run.settings.seed,
    )


rule choose_step:
    input:
        job(
            "choose_step",
            lambda run, sampler: dict(chain_of(run, sampler), search=run.search(sampler)),
        ),
    output:
        "{run}/parts/steps/{sampler}.csv",
    log:
        "{run}/logs/choose_step/{sampler}.log",
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule sample:
    input:
        job(
            "sample",
            lambda run, sampler: dict(chain_of(run, sampler), steps=run.steps(sampler)),
        ),
    output:
        "{run}/samples/{sampler}.npy",
        "{run}/chains/{sampler}.safetensors",
        "{run}/errors/{sampler}.safetensors",
    log:
        "{run}/logs/sample/{sampler}.log",
    wildcard_constraints:
        sampler=rf"(?!(?:{CONTROL})\.(?:npy|safetensors)$)[^/]+",
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule control:
    input:
        job(
            "control",
            lambda run, sampler: dict(
                data=run.data,
                kind=sampler,
                count=run.settings.sampling.samples,
                seed=run.settings.seed,
            ),
        ),
    output:
        "{run}/samples/{sampler}.npy",
    log:
        "{run}/logs/control/{sampler}.log",
    wildcard_constraints:
        sampler=CONTROL,
    threads: THREADS
    shell:
        ON_CPU


def trials(sampler):
    return [
        (run.labels["changes"], run.part("steps", sampler))
        for run in plan.trials
        if run.labels["sampler"] == sampler
    ]


rule pick_best:
    input:
        job(
            "pick_best",
            lambda _: dict(
                dataset=plan.tuned.dataset,
                trials={name: trials(name) for name in plan.tuned.samplers if trials(name)},
                max_strays=plan.tuned.settings.step_search.max_strays,
            ),
        ),
    output:
        plan.root / "tune/trials.csv",
        plan.root / "tune/best.yaml",
    log:
        plan.root / "tune/logs/pick_best.log",
    shell:
        ON_CPU
