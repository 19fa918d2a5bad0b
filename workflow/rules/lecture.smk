# The lecture's chapters: what features are like, the Manifold Tangent Classifier, and denoising.


rule feature_spectrum:
    """A model's Jacobian spectrum, saturation and tangents. PCA needs no trained model."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, model: run.trained(model)),
    output:
        spectrum=RUN / "parts/spectra/{model}.csv",
        features=RUN / "parts/features/{model}.csv",
        shown=RUN / "shown/tangents/{model}.safetensors",
    log:
        RUN / "logs/feature_spectrum/{model}.log",
    threads: THREADS
    params:
        model="{model}",
        settings=value(lambda run, model: run.features),
        seed=setting("seed"),
    run:
        stage(jobid)


rule store_tangents:
    """The leading tangents at every training and validation example."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, model: run.trained(model)),
    output:
        stored=RUN / "tangents/{model}.npy",
    log:
        RUN / "logs/store_tangents/{model}.log",
    priority: 1
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        settings=value(lambda run, model: run.lesson.tangents),
        seed=setting("seed"),
    run:
        stage(jobid)


rule fine_tune:
    """A network's test error with this many labels: the MLP, the DBN, the CAE or the MTC."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, labels, model: run.pretrained(labels, model)),
        tangents=file(lambda run, labels, model: run.tangents(labels, model)),
        searched=file(lambda run, labels, model: run.searched(labels, model)),
    output:
        errors=RUN / "parts/network/{labels}/{model}.csv",
        mistakes=RUN / "mistakes/network/{labels}/{model}.npy",
    log:
        RUN / "logs/fine_tune/{labels}/{model}.log",
    priority: 1
    threads: THREADS
    resources:
        gpu=gpus,
    params:
        settings=value(lambda run, labels, model: run.classifier(labels, model)),
        units=value(lambda run, labels, model: run.units(run.classifier(labels, model).model)),
        labels="{labels}",
        schedule=value(lambda run, labels, model: run.schedule(labels)),
        seed=setting("seed"),
    run:
        stage(jobid)


rule fit_baseline:
    """The same for k-NN or the SVM."""
    input:
        data=rules.prepare.output.data,
    output:
        errors=RUN / "parts/baseline/{labels}/{model}.csv",
        mistakes=RUN / "mistakes/baseline/{labels}/{model}.npy",
    log:
        RUN / "logs/fit_baseline/{labels}/{model}.log",
    threads: THREADS
    params:
        settings=value(lambda run, labels, model: run.classifier(labels, model)),
        labels="{labels}",
        schedule=value(lambda run, labels, model: run.schedule(labels)),
        seed=setting("seed"),
    run:
        stage(jobid)


rule paired_errors:
    """The difference in error between every two classifiers."""
    input:
        mistakes=file(lambda run: [*run.mistakes.values()]),
    output:
        paired=RUN / "parts/paired/all.csv",
    log:
        RUN / "logs/paired_errors.log",
    localrule: True
    params:
        names=value(lambda run: [*run.mistakes]),
    run:
        stage(jobid)


rule time_invariance:
    """What CAE-2p's term costs, beside tangent propagation."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run: run.trained("cae2p")),
    output:
        table=RUN / "parts/invariance_costs/all.csv",
    log:
        RUN / "logs/time_invariance.log",
    params:
        settings=value(lambda run: run.settings.models["cae2p"]),
        tangents=value(lambda run: run.lesson.tangents),
    run:
        stage(jobid)


rule denoise:
    """Restored examples, and Gaussian noise beside a contractive penalty."""
    input:
        data=rules.prepare.output.data,
        trained=file(lambda run, model: run.trained(model)),
    output:
        expansion=RUN / "parts/expansions/{model}.csv",
        restored=RUN / "shown/restored/{model}.safetensors",
    log:
        RUN / "logs/denoise/{model}.log",
    threads: THREADS
    params:
        noises=value(lambda run, model: run.lesson.denoising.noises),
        points=value(lambda run, model: run.lesson.denoising.points),
        draws=value(lambda run, model: run.lesson.denoising.draws),
        seed=setting("seed"),
    run:
        stage(jobid)


rule denoise_spiral:
    """A denoiser's estimate of a known score, and Langevin sampling with it."""
    output:
        errors=STUDY / "extended/spiral/{seed}/scores/{noise}.csv",
        chains=STUDY / "extended/spiral/{seed}/langevin/{noise}.csv",
        drawn=STUDY / "extended/spiral/{seed}/shown/{noise}.safetensors",
    log:
        STUDY / "extended/logs/denoise_spiral/{seed}/{noise}.log",
    params:
        noise="{noise}",
        settings=lambda wildcards: plan.study.lecture.spiral,
        seed="{seed}",
    run:
        stage(jobid)
