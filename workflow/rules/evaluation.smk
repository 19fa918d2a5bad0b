# Measures of samples and of features.


rule score:
    """Table 1: the test examples' Parzen log-likelihood."""
    input:
        data=rules.prepare.output.data,
        samples=file(lambda run, sampler: run.samples(sampler)),
        steps=file(lambda run, sampler: run.steps(sampler)),
    output:
        headline=RUN / "parts/parzen/{sampler}.csv",
        by_chain=RUN / "parts/chains/{sampler}.csv",
    log:
        RUN / "logs/score/{sampler}.log",
    threads: THREADS
    run:
        stage(jobid)


rule sample_quality:
    """What Parzen misses: the samples' quality, and how their chain mixes."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
        samples=file(lambda run, sampler: run.samples(sampler)),
        pooled=file(lambda run, sampler: run.pooled(sampler)),
    output:
        quality=RUN / "parts/quality/{sampler}.csv",
        mixing=RUN / "parts/mixing/{sampler}.csv",
    log:
        RUN / "logs/sample_quality/{sampler}.log",
    threads: THREADS
    params:
        window=plan.study.verdicts.window,
    run:
        stage(jobid)


ruleorder: repeat > score
ruleorder: repeat > sample_quality


rule repeat:
    """For a later seed: the rules `sample` or `control`, `score` and `sample_quality`, in one job."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
        steps=file(lambda run, sampler: run.steps(sampler)),
    output:
        headline=RUN / "parts/parzen/{sampler}.csv",
        by_chain=RUN / "parts/chains/{sampler}.csv",
        quality=RUN / "parts/quality/{sampler}.csv",
        mixing=RUN / "parts/mixing/{sampler}.csv",
    log:
        RUN / "logs/repeat/{sampler}.log",
    wildcard_constraints:
        variant=r"(?:extended/lecture/)?seed-\d+/",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        kind=value(lambda run, sampler: run.kind(sampler)),
        length=value(lambda run, sampler: run.chain_length(sampler)),
        window=plan.study.verdicts.window,
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule other_chains:
    """For the first seed: the scores of more chains, and of other protocols."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
        steps=file(lambda run, sampler: run.steps(sampler)),
        pooled=rules.sample.output.pooled,
    output:
        by_chain=RUN / "parts/chains/others/{sampler}.csv",
        quality=RUN / "parts/quality/others/{sampler}.csv",
        mixing=RUN / "parts/mixing/others/{sampler}.csv",
    log:
        RUN / "logs/other_chains/{sampler}.log",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        chain=value(lambda run, sampler: run.kind(sampler)),
        sampling=setting("sampling"),
        window=plan.study.verdicts.window,
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule try_measures:
    """Which measure catches which kind of bad samples."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
    output:
        table=STUDY / "{dataset}/parts/measures/all.csv",
    log:
        STUDY / "{dataset}/logs/try_measures.log",
    threads: THREADS
    run:
        stage(jobid)


rule converge:
    """How soon chains from noise forget their start."""
    input:
        data=rules.prepare.output.data,
        judge=rules.train_judge.output.judge,
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
        steps=file(lambda run, sampler: run.steps(sampler)),
    output:
        table=RUN / "parts/convergence/{sampler}.csv",
    log:
        RUN / "logs/converge/{sampler}.log",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        chain=value(lambda run, sampler: run.kind(sampler)),
        settings=setting("convergence"),
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule trace_error:
    """Figure 3."""
    input:
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
        steps=rules.choose_step.output.steps,
        samples=RUN / "samples/{sampler}.npy",
    output:
        trace=RUN / "parts/traces/{sampler}.csv",
    log:
        RUN / "logs/trace_error/{sampler}.log",
    params:
        chain=value(lambda run, sampler: run.kind(sampler)),
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["load", "start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule measure_rank:
    """The rank of J along a chain."""
    input:
        trained=file(lambda run, sampler: run.trained(run.sampled(sampler))),
        steps=rules.choose_step.output.steps,
    output:
        ranks=RUN / "parts/ranks/{sampler}.csv",
    log:
        RUN / "logs/measure_rank/{sampler}.log",
    params:
        seed=setting("seed"),
        uses=value(lambda run, sampler: run.code(["start"], run.sampled(sampler))),
    run:
        stage(jobid)


rule find_tangents:
    """CAE-2's leading tangents at a few points, to be shown."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run: run.trained(run.sampled("cae2"))),
        samples=file(lambda run: not run.shows_examples and run.samples("cae2")),
    output:
        found=RUN / "tangents.safetensors",
    log:
        RUN / "logs/find_tangents.log",
    run:
        stage(jobid)


rule sensitivity:
    """Table 2: how far affine deformations move each model's features."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run: [*map(run.trained, run.settings.sensitivity.models)]),
    output:
        table=RUN / "parts/sensitivity/all.csv",
        by_strength=RUN / "parts/deformations/all.csv",
    log:
        RUN / "logs/sensitivity.log",
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        settings=setting("sensitivity"),
        part=value(lambda run: "valid" if run in plan.sweep else "test"),
        seed=setting("seed"),
        uses=value(lambda run: run.code(["load"], *run.settings.sensitivity.models)),
    run:
        stage(jobid)


rule classify:
    """Table 3: a fine-tuned model's error in five folds. `mlp`, `linear` and `svm` have no pre-training."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, model: run.trained(model)),
    output:
        errors=RUN / "parts/classification/{model}.csv",
    log:
        RUN / "logs/classify/{model}.log",
    priority: 1
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        units=value(lambda run, model: run.classifier_units(model)),
        settings=setting("classification"),
        seed=setting("seed"),
    run:
        stage(jobid)
