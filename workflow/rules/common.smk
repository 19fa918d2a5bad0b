# The validated plan, and what every rule shares.
#
# `stage(jobid)` calls the function of the rule's name, in src/contractive/stages/<this file's name>/,
# with the rule's inputs, outputs and params as keyword arguments. Only the param `uses` is not
# passed: it lists the code and the files that the stage reaches through its settings.

import json
import os
import re
import sys

from contractive.errors import UserError
from contractive.jobs import hardware
from contractive.jobs.runner import HISTORY, Runner
from contractive.home import HOME, QUOTED
from contractive.study import chapters, costs, overlays
from contractive.study.checks import CONTROLS
from contractive.study.plan import AVERAGED, Plan

try:
    changes = workflow.config_settings.configfiles, workflow.config_settings.config
    overlays.refuse_slips(*changes)
    plan = Plan(config | overlays.implied(*changes))
except UserError as error:
    sys.exit(str(error))

# A cluster's node reads this file again with other cores, and must keep the threads it was asked for.
THREADS = int(os.environ.setdefault("CONTRACTIVE_THREADS", str(hardware.threads(workflow.cores))))
os.environ.update(CONTRACTIVE_DATASETS=json.dumps(plan.study.datasets))

STUDY = plan.root
# A run is one data set under one protocol: results/paper/mnist, or a variant of it such as
# results/paper/seed-1/mnist.
RUN = STUDY / "{variant}{dataset}"


wildcard_constraints:
    variant="|".join(sorted({re.escape(variant) for variant, _ in plan.experiments})),
    dataset="|".join(map(re.escape, plan.study.definitions)),
    scope="|extended/",
    model="[^/]+",
    sampler="[^/]+",
    labels=r"\d+|all",
    seed=r"\d+",


def experiment(wildcards):
    return plan.experiments.get((wildcards.get("variant", ""), wildcards.get("dataset")))


def value(function):
    """A param, from the job's run (a `study.Experiment`) and its other wildcards."""

    def evaluate(wildcards):
        others = {key: own for key, own in wildcards.items() if key not in {"variant", "dataset"}}
        return function(experiment(wildcards), **others)

    return evaluate


def file(function):
    """The same for an input, which None leaves out."""
    return lambda wildcards: value(function)(wildcards) or []


def setting(key):
    """A param from the config, as the definition of the job's data set amends it."""
    return lambda wildcards: getattr(experiment(wildcards).settings, key)


def gpus(wildcards):
    return hardware.gpus(plan.study.device)


def expected_seconds(job):
    run, keys = experiment(job.wildcards), dict(job.wildcards.items())
    if run and workflow.execution_settings and workflow.local_exec:
        costs.check_memory(job.name, run, keys, hardware.memory())
    return costs.seconds(job.name, run, keys) / job.threads**0.7


runner = Runner(workflow, expected_seconds)
stage = runner.run


onstart:
    runner.start()
