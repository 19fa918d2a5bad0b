# The validated plan, and what every rule shares.

import json
import os
import re
import shlex
import sys

from contractive.errors import UserError
from contractive.study import hardware
from contractive.study.config import refuse_repeated_keys
from contractive.study.jobs import Module, Source, job_inputs
from contractive.study.plan import Plan

try:
    for path in workflow.configfiles:
        refuse_repeated_keys(Path(path))
    plan = Plan(config)
except UserError as error:
    sys.exit(str(error))

os.environ["CONTRACTIVE_DATASETS"] = json.dumps(plan.study.datasets)

HOME = Path(os.path.relpath(workflow.main_snakefile)).parent
PYTHON = sys.executable
THREADS = hardware.threads(workflow.cores)
STAGE = "{PYTHON:q} -m contractive.stages {input[0]:q} %s {output:q} 2>&1 | tee {log:q}"
ON_CPU, ON_DEVICE = STAGE % 0, STAGE % "{resources.gpu}"


wildcard_constraints:
    run="|".join(re.escape(str(folder)) for folder in plan.experiments),
    scope=re.escape(str(plan.root)) + "(?:/extended)?",
    model="[^/]+",
    sampler="[^/]+",


def job(stage, arguments):
    """A rule's inputs, from a function of its wildcards that gives the stage's arguments.

    Each Path among the arguments is an input. The wildcard `run` arrives as an Experiment.
    """

    def inputs(wildcards):
        folder, *keys = wildcards or [plan.root]
        folder = Path(folder)
        name = "/".join([*folder.parts[2:], *keys]) or plan.study.study
        first = plan.experiments.get(folder, folder)
        return job_inputs(stage, folder, keys, name, arguments(first, *keys))

    return inputs


def gpus(wildcards):
    return hardware.gpus(plan.study.device)
