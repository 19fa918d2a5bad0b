# Data sets.


rule prepare:
    """Download, verify, split and scale. It stays off a cluster's nodes, which may have no network."""
    output:
        data=STUDY / "{dataset}/data.safetensors",
        summary=STUDY / "{dataset}/parts/datasets/all.csv",
    log:
        STUDY / "{dataset}/logs/prepare.log",
    priority: 2  # missing data should stop the run before any training starts
    localrule: True
    params:
        settings=setting("data"),
        reader=value(lambda run: run.reader),
        dataset="{dataset}",
        uses=value(lambda run: [run.reader, *run.sources]),
    run:
        stage(jobid)
