# Data, and the models trained on it.


rule prepare:
    input:
        job("prepare", arguments.prepare),
    output:
        "{run}/data.safetensors",
        "{run}/parts/datasets/all.csv",
    log:
        "{run}/logs/prepare.log",
    priority: 2  # missing data should stop the run before any training starts
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule choose_contraction:
    input:
        job(
            "choose_contraction",
            lambda run: dict(
                data=run.data,
                layers=list(run.lineage(run.settings.contraction_search.model).values()),
                settings=run.settings.contraction_search,
                seed=run.settings.seed,
            ),
        ),
    output:
        "{run}/parts/contractions/all.csv",
    log:
        "{run}/logs/choose_contraction.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule train:
    input:
        job("train", arguments.train),
    output:
        "{run}/trained/{model}.safetensors",
        "{run}/parts/curves/{model}.csv",
    log:
        "{run}/logs/train/{model}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule export:
    input:
        job(
            "export",
            lambda run, model: dict(trained=run.trained(model), steps=run.steps(model)),
        ),
    output:
        "{run}/models/{model}.safetensors",
    log:
        "{run}/logs/export/{model}.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule models:
    """Only the models, each with its step size."""
    input:
        [
            run.folder / "models" / f"{model}.safetensors"
            for run in plan.paper
            for model in run.models
        ],
