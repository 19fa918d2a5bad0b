# Step sizes, samples, and the controls that they are compared with.

CONTROL = "|".join([*CONTROLS, "held_out"])
IMPORTED = "|".join(re.escape(name) for run in plan.paper for name in run.imported) or "(?!)"


rule choose_step:
    """A chain's step size, from many pooled chains judged on validation data."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
    output:
        steps=RUN / "parts/steps/{sampler}.csv",
    log:
        RUN / "logs/choose_step/{sampler}.log",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        chain=value(lambda run, sampler: run.kind(sampler)),
        length=value(lambda run, sampler: run.chain_length(sampler)),
        search=value(lambda run, sampler: run.search(sampler)),
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule sample:
    """The states of one chain from noise."""
    input:
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
        steps=file(lambda run, sampler: run.steps(sampler)),
    output:
        samples=RUN / "samples/{sampler}.npy",
        pooled=RUN / "chains/pooled/{sampler}.npy",
    log:
        RUN / "logs/sample/{sampler}.log",
    wildcard_constraints:
        sampler=rf"(?!(?:{CONTROL}|{IMPORTED})\.npy$)[^/]+",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        chain=value(lambda run, sampler: run.kind(sampler)),
        length=value(lambda run, sampler: run.chain_length(sampler)),
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule control:
    """Samples that no model of ours drew. Copies of private examples go to real/."""
    input:
        data=rules.prepare.output.data,
        judge=file(lambda run, folder, sampler: sampler == "gmm" and run.judge),
    output:
        samples=RUN / "{folder}/{sampler}.npy",
        sizes=RUN / "parts/controls/{folder}/{sampler}.csv",
    log:
        RUN / "logs/control/{folder}/{sampler}.log",
    wildcard_constraints:
        folder="samples|real",
        sampler=CONTROL,
    threads: THREADS
    params:
        kind="{sampler}",
        size=value(lambda run, folder, sampler: run.settings.sampling.samples),
        seed=setting("seed"),
    run:
        stage(jobid)


rule import_samples:
    """A file of samples that the config names."""
    input:
        data=rules.prepare.output.data,
    output:
        samples=RUN / "samples/{sampler}.npy",
    log:
        RUN / "logs/import_samples/{sampler}.log",
    wildcard_constraints:
        sampler=IMPORTED,
    priority: 2
    localrule: True
    params:
        source=value(lambda run, sampler: run.imported[sampler]),
        uses=value(lambda run, sampler: [run.imported[sampler]]),
    run:
        stage(jobid)
