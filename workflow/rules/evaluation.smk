# Measures of samples and of features.


rule score:
    input:
        job(
            "score",
            lambda run, sampler: dict(arguments.samples(run, sampler), steps=run.steps(sampler)),
        ),
    output:
        "{run}/parts/parzen/{sampler}.csv",
        "{run}/parts/chains/{sampler}.csv",
    log:
        "{run}/logs/score/{sampler}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    shell:
        ON_CPU


rule train_judge:
    input:
        job(
            "train_judge",
            lambda run: dict(data=run.data, settings=run.settings.judge, seed=run.settings.seed),
        ),
    output:
        "{run}/judge.safetensors",
        "{run}/parts/judges/all.csv",
    log:
        "{run}/logs/train_judge.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule assess:
    input:
        job(
            "assess",
            lambda run, sampler: dict(
                arguments.samples(run, sampler), judge=run.judge, window=plan.study.verdicts.window
            ),
        ),
    output:
        "{run}/parts/quality/{sampler}.csv",
        "{run}/parts/mixing/{sampler}.csv",
    log:
        "{run}/logs/assess/{sampler}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    shell:
        ON_CPU


rule converge:
    input:
        job(
            "converge",
            lambda run, sampler: dict(errors=run.folder / "errors" / f"{sampler}.safetensors"),
        ),
    output:
        "{run}/parts/traces/{sampler}.csv",
        "{run}/parts/arrivals/{sampler}.csv",
    log:
        "{run}/logs/converge/{sampler}.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule measure_rank:
    input:
        job(
            "measure_rank",
            lambda run, sampler: dict(
                trained=run.trained(run.sampler(sampler).model), samples=run.samples(sampler)
            ),
        ),
    output:
        "{run}/parts/ranks/{sampler}.csv",
    log:
        "{run}/logs/measure_rank/{sampler}.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule find_tangents:
    input:
        job(
            "find_tangents",
            lambda run: dict(
                data=run.data,
                trained=run.trained(run.sampler("cae2").model),
                samples=run.samples("cae2"),
            ),
        ),
    output:
        "{run}/tangents.safetensors",
    log:
        "{run}/logs/find_tangents.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule deform:
    input:
        job(
            "deform",
            lambda run: dict(
                data=run.data,
                trained={name: run.trained(name) for name in run.settings.sensitivity.models},
                settings=run.settings.sensitivity,
                part="valid" if run in plan.sweep else "test",
                seed=run.settings.seed,
            ),
        ),
    output:
        "{run}/parts/sensitivity/all.csv",
        "{run}/parts/deformations/all.csv",
    log:
        "{run}/logs/deform.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule classify:
    input:
        job("classify", arguments.classify),
    output:
        "{run}/parts/classification/{model}.csv",
    log:
        "{run}/logs/classify/{model}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE
