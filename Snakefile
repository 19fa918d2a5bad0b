# `snakemake --cores all` reproduces the paper, with the settings of config.yaml.

from snakemake.utils import min_version

min_version("9.20")


configfile: Path(workflow.basedir, "workflow/config/lecture.yaml")
configfile: Path(workflow.basedir, "workflow/config/tune.yaml")
configfile: Path(workflow.basedir, "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/sampling.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/lecture.smk"
include: "workflow/rules/beyond.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/tuning.smk"


rule paper:
    """Every figure and table of the paper, with a verdict on each claim."""
    default_target: True
    input:
        rules.models.input,
        STUDY / "samples.png",
        expand(STUDY / "tables/{table}.csv", table=AVERAGED),
        rules.record_study.output,
        STUDY / "report.html",


rule extended:
    """A longer report, with the lecture's chapters, a sweep of λp, and what goes beyond both."""
    input:
        STUDY / "extended/report.html",
        STUDY / "extended/samples.png",
        rules.record_study.output,


rule tune:
    """A search around the config's values, on validation data."""
    input:
        STUDY / "tune/best.yaml",
