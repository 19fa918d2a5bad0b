"""One line of progress in place of the scheduler's many: the time left, and what is running."""

import logging
import re
import shutil
import sys
import threading
import time
from functools import cache
from pathlib import Path

from snakemake.dag import DAG
from snakemake.jobs import Job
from snakemake.logging import logger

from contractive.jobs.pace import pace

_SECONDS_BETWEEN_LINES = 20  # where the output is a file, and a line cannot be redrawn
_RESTORING_SECONDS = 0.05


class StageError(Exception):
    """A job failed, and its log says why."""


def job_name(job: Job) -> str:
    """Its wildcards, such as `mnist/cae2`."""
    return "/".join(filter(None, (value.strip("/") for value in job.wildcards))) or "study"


def duration(seconds: float) -> str:
    return f"{seconds / 60:,.0f} min" if seconds >= 90 else f"{max(seconds, 1):.0f} s"


class Progress(logging.Filter):
    """It follows Snakemake's log, so it works on a cluster too. `--verbose` shows that log."""

    def __init__(self) -> None:
        super().__init__()
        self.expected: dict[Job, float] = {}  # the seconds of each job that is to be computed
        self._running: dict[Job, float] = {}  # since when
        self._taken: dict[Job, float] = {}
        self._failed: set[Job] = set()
        self._started = self._shown = time.monotonic()

    def follow(self, dag: DAG, expected: dict[Job, float]) -> None:
        self._dag, self.expected = dag, expected
        if dag.workflow.execution_settings and not dag.workflow.output_settings.verbose:
            for handler in logger.handlers:
                if not isinstance(handler, logging.FileHandler):
                    handler.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        event, now = str(getattr(record, "event", "")), time.monotonic()
        if event == "run_info":
            record.msg = record.msg * self._dag.workflow.dryrun + self._begin()
            return True
        if self._dag.workflow.dryrun:
            return True
        if str(record.msg).startswith("Nothing to be done"):
            self._finish(record.msg)
        elif event == "job_started":
            self._running |= {self._jobs[n]: now for n in vars(record)["jobs"] if n in self._jobs}
        elif event == "job_finished" and (job := self._jobs.get(vars(record)["job_id"])):
            self._taken[job] = now - self._running.pop(job)
            if len(self._taken) == len(self._jobs):
                self._finish(f"Finished in {duration(now - self._started)}.")
        elif event == "job_error":
            return self._explain(self._jobs[vars(record)["jobid"]])
        elif record.levelno > logging.INFO and StageError.__name__ not in record.getMessage():
            self._write("")
            return not self._failed
        return False

    def seconds_left(self) -> float:
        """The expected seconds of the unfinished jobs, at the pace of the finished ones."""
        expected, now = self.expected, time.monotonic()
        taken = self._taken.copy()
        slowness = pace([(taken[job], expected[job]) for job in taken.keys() & expected.keys()])
        left = {}
        for job in self._jobs.values() - self._taken.keys():
            whole = slowness * expected.get(job, _RESTORING_SECONDS)
            left[job] = max(whole - (now - self._running.get(job, now)), whole / 10)
        work = sum(seconds * job.threads for job, seconds in left.items())
        return max([work / self._dag.workflow.cores, *left.values()])

    @cache  # noqa: B019 (a dry run gives its statistics twice)
    def _begin(self) -> str:
        """The estimate for the whole run."""
        self._jobs = {job.jobid: job for job in self._dag.needrun_jobs() if not job.is_norun}
        if not self._dag.workflow.dryrun:
            threading.Thread(target=self._display, daemon=True).start()
        computed = len(self.expected.keys() & self._jobs.values())
        return (
            f"Jobs: {computed} to compute, and {len(self._jobs) - computed} to take from the store. "
            f"Expect about {duration(self.seconds_left())} on {self._dag.workflow.cores} cores."
        )

    def _display(self) -> None:
        while len(self._taken) < len(self._jobs) and (self._running or not self._failed):
            now, left = time.monotonic(), self.seconds_left()
            share = (now - self._started) / (now - self._started + left)
            running = ", ".join(f"{job.name} {job_name(job)}" for job in list(self._running))
            line = f"{share:4.0%}, about {duration(left)} left: {running}"
            if sys.stderr.isatty():
                self._write(line[: shutil.get_terminal_size().columns - 1])
            elif now - self._shown > _SECONDS_BETWEEN_LINES:
                self._shown = now
                self._write(line + "\n")
            time.sleep(1)

    def _finish(self, message: str) -> None:
        self._write(message + "\n")
        for page in sorted(job.output.page for job in self._dag.jobs if job.name == "report"):
            print(f"The report is {page}", flush=True)

    def _explain(self, job: Job) -> bool:
        """Show the job's own account of its failure or, if it has none, let Snakemake give one."""
        log = Path(job.log[0])
        text = log.read_text(errors="replace") if log.exists() else ""
        cause = re.search(r"^(error: |Traceback ).*", text, re.MULTILINE | re.DOTALL)
        if cause and job not in self._failed:
            self._failed.add(job)
            self._running.pop(job, None)
            self._write(f"{cause[0].rstrip()}\n({job.name} {job_name(job)} failed; see {log})\n")
        return not cause

    def _write(self, text: str) -> None:
        print("\r\033[K" * sys.stderr.isatty() + text, end="", file=sys.stderr, flush=True)
