# Training.


rule choose_contraction:
    """λ for data that nobody has tuned for, from short pilot runs."""
    input:
        data=rules.prepare.output.data,
    output:
        table=STUDY + "/{dataset}/parts/contractions/all.csv",
    log:
        STUDY + "/{dataset}/logs/choose_contraction.log",
    priority: 1
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        layers=value(lambda run: [*run.lineage(run.settings.contraction_search.model).values()]),
        settings=setting("contraction_search"),
        seed=setting("seed"),
    run:
        stage(jobid)


rule train:
    """One model of any family, on the model below it or on the data."""
    input:
        data=rules.prepare.output.data,
        below=file(lambda run, model: run.trained(run.settings.models[model].below)),
        contractions=file(lambda run, model: run.contraction(model)),
    output:
        trained=RUN + "/trained/{model}.safetensors",
        curve=RUN + "/parts/curves/{model}.csv",
        summary=RUN + "/parts/models/{model}.csv",
    log:
        RUN + "/logs/train/{model}.log",
    priority: 1
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        settings=value(lambda run, model: run.settings.models[model]),
        chain=value(lambda run, model: run.sampler(model).chain),
        seed=setting("seed"),
        uses=value(lambda run, model: run.code(["fit", "load"], model)),
    run:
        stage(jobid)


rule export:
    """A model for its users, with the step size that was chosen for it."""
    input:
        trained=rules.train.output.trained,
        steps=file(lambda run, model: run.steps(model)),
    output:
        exported=RUN + "/models/{model}.safetensors",
    log:
        RUN + "/logs/export/{model}.log",
    localrule: True
    params:
        uses=value(lambda run, model: run.code(["load"], model)),
    run:
        stage(jobid)


rule models:
    """Only the models, each with its step size."""
    input:
        [f"{run.folder}/models/{name}.safetensors" for run in plan.paper for name in run.models],
