# Step sizes, samples, and the controls that they are compared with.

CONTROL = "training|held_out|kmeans|gaussian"


rule choose_step:
    input:
        job(
            "choose_step",
            lambda run, sampler: dict(arguments.chain(run, sampler), search=run.search(sampler)),
        ),
    output:
        "{run}/parts/steps/{sampler}.csv",
    log:
        "{run}/logs/choose_step/{sampler}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule sample:
    input:
        job(
            "sample",
            lambda run, sampler: dict(arguments.chain(run, sampler), steps=run.steps(sampler)),
        ),
    output:
        "{run}/samples/{sampler}.npy",
        "{run}/chains/{sampler}.safetensors",
        "{run}/errors/{sampler}.safetensors",
    log:
        "{run}/logs/sample/{sampler}.log",
    wildcard_constraints:
        sampler=rf"(?!(?:{CONTROL})\.(?:npy|safetensors)$)[^/]+",
    conda:
        ENVIRONMENT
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
    conda:
        ENVIRONMENT
    threads: THREADS
    shell:
        ON_CPU


rule pick_best:
    input:
        job("pick_best", lambda _: arguments.pick_best(plan)),
    output:
        plan.root / "tune/trials.csv",
        plan.root / "tune/best.yaml",
    log:
        plan.root / "tune/logs/pick_best.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU
