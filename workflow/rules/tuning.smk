# `tune`: each trial is a variant, which the other rules train and search.


rule pick_best:
    """The trials' validation scores, and the best as a config overlay."""
    input:
        searches=[run.part("steps", run.labels["sampler"]) for run in plan.trials],
    output:
        table=STUDY / "tune/trials.csv",
        overlay=STUDY / "tune/best.yaml",
    log:
        STUDY / "tune/logs/pick_best.log",
    localrule: True
    params:
        trials=lambda wildcards: [run.labels for run in plan.trials],
        dataset=plan.tuned.dataset,
        max_strays=lambda wildcards: plan.stray_limits(),
    run:
        stage(jobid)
