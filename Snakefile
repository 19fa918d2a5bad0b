# `snakemake --cores all` reproduces the paper. config.yaml holds every setting.

from snakemake.utils import min_version

min_version("9.0")


configfile: Path(workflow.basedir, "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/sampling.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/lecture.smk"
include: "workflow/rules/report.smk"


# Too brief to be worth a cluster's queue.
localrules:
    converge,
    export,
    gather,
    judge_claims,
    pair,


rule paper:
    """Every figure and table of the paper, with a verdict on each claim."""
    default_target: True
    input:
        rules.models.input,
        plan.root / "report.html",


rule extended:
    """A longer report, with the lecture's chapters, repeated seeds and a sweep."""
    input:
        plan.root / "extended/report.html",
        plan.root / "extended/samples.png",


rule tune:
    """A search around the config's values, on validation data."""
    input:
        plan.root / "tune/best.yaml",
