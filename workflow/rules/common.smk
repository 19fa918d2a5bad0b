# The validated plan, and what every rule shares.

import json
import os
import re
import sys

from contractive.errors import UserError
from contractive.study import arguments, chapters, hardware
from contractive.study.config import refuse_repeated_keys
from contractive.study.jobs import Source, job_inputs
from contractive.study.plan import Plan

try:
    for path in workflow.configfiles:
        refuse_repeated_keys(Path(path))
    plan = Plan(config)
except UserError as error:
    sys.exit(str(error))

# These reach the jobs by the environment, since a change to a command would rerun its job.
os.environ.update(
    CONTRACTIVE_PYTHON=sys.executable, CONTRACTIVE_DATASETS=json.dumps(plan.study.datasets)
)
# glibc would hand each update's temporary tensors back to the system, and fault them in again.
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**27))
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))

HOME = Path(os.path.relpath(workflow.main_snakefile)).parent
ENVIRONMENT = "../../environment.yml"
# A cluster's node reads this file again with other cores, and must keep the threads it was asked for.
THREADS = int(os.environ.setdefault("CONTRACTIVE_THREADS", str(hardware.threads(workflow.cores))))
STAGE = '"$CONTRACTIVE_PYTHON" -m contractive.stages {input.job:q} %s {output:q} 2>&1 | tee {log:q}'
ON_CPU, ON_DEVICE = STAGE % 0, STAGE % "{resources.gpu}"


wildcard_constraints:
    run="|".join(re.escape(str(folder)) for folder in plan.experiments),
    scope=re.escape(str(plan.root)) + "(?:/extended)?",
    model="[^/]+",
    sampler="[^/]+",
    labels=r"\d+|all",


def job(stage, keywords):
    """A rule's inputs, from a function of its wildcards that gives the stage's arguments.

    Each Path among the arguments is an input. The wildcard `run` arrives as an Experiment.
    """

    def inputs(wildcards):
        folder, *keys = wildcards or [plan.root]
        folder = Path(folder)
        name = "/".join([*folder.parts[2:], *keys]) or plan.study.study
        first = plan.experiments.get(folder, folder)
        return job_inputs(stage, folder, keys, name, keywords(first, *keys))

    return unpack(inputs)


def gpus(wildcards):
    return hardware.gpus(plan.study.device)
