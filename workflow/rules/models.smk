# Training.


rule train_judge:
    """The classifier on whose features samples are compared with real examples."""
    input:
        data=rules.prepare.output.data,
    output:
        judge=STUDY / "{dataset}/judge.safetensors",
        summary=STUDY / "{dataset}/parts/judges/all.csv",
    log:
        STUDY / "{dataset}/logs/train_judge.log",
    priority: 1
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        settings=setting("judge"),
    run:
        stage(jobid)


rule choose_regulariser:
    """λ, or the baselines' weight decay, for data that nobody has tuned for."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
    output:
        table=STUDY / "{dataset}/parts/{key}s/all.csv",
    log:
        STUDY / "{dataset}/logs/choose_regulariser/{key}.log",
    wildcard_constraints:
        key="contraction|weight_decay",
    priority: 1
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        key="{key}",
        layers=value(lambda run, key: [*run.piloted(key).values()]),
        settings=setting("contraction_search"),
        seed=setting("seed"),
        uses=value(lambda run, key: run.code(["fit", "start"], *run.piloted(key))),
    run:
        stage(jobid)


rule train:
    """One model of any family, on the model below it or on the data."""
    input:
        data=rules.prepare.output.data,
        below=file(lambda run, model: run.trained(run.settings.models[model].below)),
        pilots=file(lambda run, model: run.pilots(model)),
    output:
        trained=RUN / "trained/{model}.safetensors",
        curve=RUN / "parts/curves/{model}.csv",
        summary=RUN / "parts/models/{model}.csv",
    log:
        RUN / "logs/train/{model}.log",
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
        exported=RUN / "models/{model}.safetensors",
    log:
        RUN / "logs/export/{model}.log",
    localrule: True
    params:
        uses=value(lambda run, model: run.code(["load"], model)),
    run:
        stage(jobid)


rule models:
    """Only the first seed's models, each with its step size."""
    input:
        [f"{run.folder}/models/{name}.safetensors" for run in plan.paper for name in run.models],
