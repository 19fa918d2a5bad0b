# Step sizes, samples, and the controls that they are compared with.

CONTROL = "|".join([*CONTROLS, "held_out"])


rule choose_step:
    """A chain's step size, on validation data."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, sampler: run.trained(run.sampler(sampler).model)),
    output:
        steps=RUN + "/parts/steps/{sampler}.csv",
    log:
        RUN + "/logs/choose_step/{sampler}.log",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        chain=value(lambda run, sampler: run.sampler(sampler).chain),
        sampling=setting("sampling"),
        search=value(lambda run, sampler: run.search(sampler)),
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampler(sampler).model)),
    run:
        stage(jobid)


rule sample:
    """The states of a chain from noise."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, sampler: run.trained(run.sampler(sampler).model)),
        steps=file(lambda run, sampler: run.steps(sampler)),
    output:
        samples=RUN + "/samples/{sampler}.npy",
        others=RUN + "/chains/{sampler}.safetensors",
        errors=RUN + "/errors/{sampler}.safetensors",
    log:
        RUN + "/logs/sample/{sampler}.log",
    wildcard_constraints:
        sampler=rf"(?!(?:{CONTROL})\.(?:npy|safetensors)$)[^/]+",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        chain=value(lambda run, sampler: run.sampler(sampler).chain),
        sampling=setting("sampling"),
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampler(sampler).model)),
    run:
        stage(jobid)


rule control:
    """Samples that no model of ours drew."""
    input:
        data=rules.prepare.output.data,
    output:
        samples=RUN + "/samples/{sampler}.npy",
    log:
        RUN + "/logs/control/{sampler}.log",
    wildcard_constraints:
        sampler=CONTROL,
    threads: THREADS
    params:
        kind="{sampler}",
        size=value(lambda run, sampler: run.settings.sampling.samples),
        seed=setting("seed"),
    run:
        stage(jobid)
