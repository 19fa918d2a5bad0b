# The lecture's chapters: what features are like, the Manifold Tangent Classifier, and denoising.


rule describe:
    input:
        job(
            "describe",
            lambda run, model: dict(
                data=run.data,
                model=model,
                trained=run.trained(model) if model in run.settings.models else None,
                settings=run.lesson.features,
                seed=run.settings.seed,
            ),
        ),
    output:
        "{run}/parts/spectra/{model}.csv",
        "{run}/parts/features/{model}.csv",
        "{run}/shown/tangents/{model}.safetensors",
    log:
        "{run}/logs/describe/{model}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    shell:
        ON_CPU


rule store_tangents:
    input:
        job(
            "store_tangents",
            lambda run: dict(
                run.lesson.tangents.model_dump(exclude={"model"}),
                data=run.data,
                trained=run.trained(run.lesson.tangents.model),
                seed=run.settings.seed,
            ),
        ),
    output:
        "{run}/tangents.npy",
    log:
        "{run}/logs/store_tangents.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule fine_tune:
    input:
        job("fine_tune", arguments.fine_tune),
    output:
        "{run}/parts/network/{labels}/{model}.csv",
        "{run}/mistakes/network/{labels}/{model}.npy",
    log:
        "{run}/logs/fine_tune/{labels}/{model}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        gpu=gpus,
    shell:
        ON_DEVICE


rule fit_baseline:
    input:
        job("fit_baseline", arguments.fit_baseline),
    output:
        "{run}/parts/baseline/{labels}/{model}.csv",
        "{run}/mistakes/baseline/{labels}/{model}.npy",
    log:
        "{run}/logs/fit_baseline/{labels}/{model}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    shell:
        ON_CPU


rule pair:
    input:
        job("pair", arguments.pair),
    output:
        "{run}/parts/paired/all.csv",
    log:
        "{run}/logs/pair.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule denoise:
    input:
        job(
            "denoise",
            lambda run, model: dict(
                run.lesson.denoising.model_dump(include={"noises", "points", "draws"}),
                data=run.data,
                trained=run.trained(model),
                seed=run.settings.seed,
            ),
        ),
    output:
        "{run}/parts/expansions/{model}.csv",
        "{run}/shown/restored/{model}.safetensors",
    log:
        "{run}/logs/denoise/{model}.log",
    conda:
        ENVIRONMENT
    threads: THREADS
    shell:
        ON_CPU


rule denoise_spiral:
    input:
        job(
            "denoise_spiral",
            lambda _, noise: dict(
                noise=float(noise),
                settings=plan.study.lecture.spiral,
                seed=plan.repeated.settings.seed,
            ),
        ),
    output:
        "{scope}/spiral/scores/{noise}.csv",
        "{scope}/spiral/langevin/{noise}.csv",
        "{scope}/spiral/shown/{noise}.safetensors",
    log:
        "{scope}/logs/denoise_spiral/{noise}.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU
