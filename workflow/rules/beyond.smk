# Beyond the sources: what the chains sample, and the models that came after them.


rule stationary:
    """Each chain's stationary distribution on a density in the plane, from its exact kernel."""
    output:
        table=STUDY / "extended/plane/{seed}/stationary/{density}.csv",
        consistency=STUDY / "extended/plane/{seed}/consistency/{density}.csv",
        extrema=STUDY / "extended/plane/{seed}/extrema/{density}.csv",
        shown=STUDY / "extended/plane/{seed}/shown/{density}.safetensors",
    log:
        STUDY / "extended/logs/stationary/{seed}/{density}.log",
    threads: THREADS
    params:
        density="{density}",
        settings=lambda wildcards: plan.study.lecture.plane,
        seed="{seed}",
    run:
        stage(jobid)


rule follow_classes:
    """How CAE-2's chain flows between the classes."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
        trained=file(lambda run: run.trained(run.sampled("cae2"))),
        steps=file(lambda run: run.steps("cae2")),
    output:
        table=RUN / "parts/flows/cae2.csv",
    log:
        RUN / "logs/follow_classes.log",
    threads: THREADS
    params:
        seed=setting("seed"),
    run:
        stage(jobid)


rule vary_levels:
    """A diffusion network as a denoising chain, with one level of noise and with many."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
        trained=file(lambda run, model: run.trained(model)),
    output:
        table=RUN / "parts/levels/{model}.csv",
        shown=RUN / "shown/levels/{model}.safetensors",
    log:
        RUN / "logs/vary_levels/{model}.log",
    threads: THREADS
    params:
        seed=setting("seed"),
    run:
        stage(jobid)


rule time_sampler:
    """The seconds that one state takes."""
    input:
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
        steps=file(lambda run, sampler: run.steps(sampler)),
    output:
        table=RUN / "parts/speeds/{sampler}.csv",
    log:
        RUN / "logs/time_sampler/{sampler}.log",
    params:
        chain=value(lambda run, sampler: run.kind(sampler)),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule anneal:
    """An RBM's test log-likelihood, by annealed importance sampling."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, model: run.trained(model)),
    output:
        table=RUN / "parts/likelihoods/{model}.csv",
    log:
        RUN / "logs/anneal/{model}.log",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        runs=value(lambda run, model: run.lesson.likelihood.runs),
        steps=value(lambda run, model: run.lesson.likelihood.steps),
        seed=setting("seed"),
    run:
        stage(jobid)
