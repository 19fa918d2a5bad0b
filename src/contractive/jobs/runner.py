"""Where Snakemake meets the store: which jobs must run, and what running one means."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cache
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.jobs import Job, Reason

from contractive.errors import UserError
from contractive.jobs import store
from contractive.jobs.identity import Call, file_digest, source_digest
from contractive.jobs.progress import Progress, StageError, job_name
from contractive.jobs.worker import work

HISTORY = object()  # a param that becomes the cost of every job upstream
# Workers are forked from one server, which imports torch and the stages once. So a job starts in
# milliseconds, and an edit to the code during a run cannot reach it.
_PROCESSES = multiprocessing.get_context("forkserver")
_ENVIRONMENT = {
    # A pool of threads would not survive the fork, so each worker starts its own.
    **dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"),
    # glibc would hand each update's temporary tensors back to the system, and fault them in again.
    "MALLOC_TRIM_THRESHOLD_": str(2**27),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
}


class Runner:
    def __init__(self, workflow: Any, expected_seconds: Callable[[Job], float]) -> None:
        """`expected_seconds` refuses a job that cannot be done here."""
        self._workflow, self._expected_seconds = workflow, expected_seconds
        self._records: dict[Job, store.Record] = {}
        self._computed: list[Job] = []
        self._forced: list[str] = []
        self._progress, self._polling = Progress(), threading.Lock()
        by_dates = DAG.update_needrun

        # Snakemake has no setting that stops it trusting dates, so this one method is replaced.
        async def update_needrun(dag: DAG, create_inventory: bool = False) -> None:
            if workflow.execution_settings:
                workflow.execution_settings.use_threads = True  # not a new Snakemake for each job
            if workflow.scheduling_settings and workflow.local_exec:
                # With a limit on the rate of jobs, each finished one leaves a timer that wakes the
                # scheduler every second, until it takes a fifth of a core.
                workflow.scheduling_settings.max_jobs_per_timespan = None
            if not workflow.is_main_process:  # a cluster's node, which is told its one job
                return await by_dates(dag, create_inventory)
            try:
                _schedule(dag, dict(self._outdated(dag)))
                self._progress.follow(dag, self._estimates())
            except UserError as error:
                sys.exit(f"error: {error}")

        DAG.update_needrun = update_needrun

    def start(self) -> None:
        """What is done before the first job, and never in a dry run."""
        for key in self._forced:
            store.forget(key)

    def run(self, jobid: int) -> None:
        """Put a job's outputs in place, computing them only if the store lacks them."""
        job = next(job for job in self._workflow.dag.jobs if job.jobid == jobid)
        call, log = self._call(job), Path(job.log[0])
        read = {path: source_digest(path) for path in call.files}
        key, outcome = call.key(read.__getitem__), "restored; first computed"
        if not (record := store.find(key)) or not record.is_stored():
            status = self._in_worker(call, key, read, job.resources.get("gpu", 0), job.threads, log)
            if status < 0:
                with log.open("a") as file:
                    file.write("error: the job was killed, perhaps for lack of memory\n")
            if status or not (record := store.find(key)):
                raise StageError
            outcome = "done"
        for name, digest in record.outputs.items():
            store.restore(digest, call.outputs[name])
        log.write_text(f"{record.log}{outcome} in {record.seconds:.1f} s\n")
        if job.name == "prepare" and self._computed:  # only now is the size of users' data known
            try:
                self._progress.expected |= self._estimates()
            except UserError as error:
                log.write_text(f"error: {error}\n")
                raise StageError from None

    def _outdated(self, dag: DAG) -> Iterator[tuple[Job, str]]:
        """The jobs whose outputs may differ from what their identity gives, each with the reason."""
        contents: dict[Path, str | None] = {}  # of each output, once its job has run
        unsettled: set[Job] = set()  # the jobs that may yet give other contents

        def content(path: Path) -> str | None:
            return contents[path] if path in contents else source_digest(path)

        for job in (job for level in dag.toposorted() for job in level):
            waits = not unsettled.isdisjoint(dag.dependencies[job])
            if job.is_norun:
                yield from [(job, "It is a target")] if waits else []
                continue
            call = self._call(job)
            known = all(map(content, call.files))
            record = (
                store.find(key := call.key(lambda path: content(path) or "")) if known else None
            )
            # A forced job's old outputs still give the keys of forced jobs after it.
            forced = job.rule in dag.forcerules or not dag.forcefiles.isdisjoint(job.output)
            if record and forced:
                self._forced.append(key)
            made = {
                own: record.outputs[name] if record else None for name, own in call.outputs.items()
            }
            contents |= made
            in_place = all(file_digest(path) == made[path] for path in made)
            if record:
                self._records[job] = record
            if forced or not record or not (in_place or record.is_stored()):
                self._computed.append(job)
                unsettled.add(job)
                yield job, "The store has no result for this code, these settings and these inputs"
            elif waits:
                unsettled.add(job)
                yield job, "An input is being made again, and may change"
            elif not in_place:
                yield job, "Its outputs will be restored from the store"

    def _estimates(self) -> dict[Job, float]:
        return {job: self._expected_seconds(job) for job in self._computed}

    def _call(self, job: Job) -> Call:
        params: dict[str, Any] = {
            name: self._history(job) if value is HISTORY else value
            for name, value in job.params.items()
        }
        inputs = {
            name: Path(own) if isinstance(own, str) else list(map(Path, own))
            for name, own in job.input.items()
            if own
        }
        stage = f"contractive.stages.{Path(job.rule.snakefile).stem}.{job.name}"
        outputs = {name: Path(own) for name, own in job.output.items()}
        return Call(stage, inputs, outputs, params, params.pop("uses", []))

    def _history(self, job: Job) -> list[dict[str, Any]]:
        dag, rows = self._workflow.dag, []
        for earlier in set(dag.bfs(dag.dependencies, job)) - {job}:
            if dag.finished(earlier):
                record = store.find(self._call(earlier).key(source_digest))
            else:
                record = self._records.get(earlier)
            needs = sorted({other.name for other in dag.dependencies[earlier]} - {earlier.name})
            cost = record.model_dump(exclude={"outputs", "log"}) if record else {}
            rows.append({"rule": earlier.name, "job": job_name(earlier), "needs": needs} | cost)
        return sorted(rows, key=lambda row: (row["rule"], row["job"]))

    def _in_worker(self, *arguments: object) -> int:
        """Its exit status, which is lost if two threads poll at once; and starting polls them all."""
        with self._polling:
            self._prepare_workers()
            (worker := _PROCESSES.Process(target=work, args=arguments)).start()
        wait([worker.sentinel])
        with self._polling:
            worker.join()
        return worker.exitcode or 0

    @cache  # noqa: B019 (there is one runner)
    def _prepare_workers(self) -> None:
        os.environ.update(_ENVIRONMENT)
        jobs = [job for job in self._workflow.dag.needrun_jobs() if not job.is_norun]
        modules = {module for job in jobs for module in self._call(job).modules}
        _PROCESSES.set_forkserver_preload(
            ["snakemake.cli", "torch", work.__module__, *sorted(modules)]
        )


class _Because(Reason):  # type: ignore[misc]
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def __bool__(self) -> bool:
        return not self.finished

    def __str__(self) -> str:
        return self.text

    def get_names(self) -> list[str]:
        return [self.text]


def _schedule(dag: DAG, reasons: dict[Job, str]) -> None:
    """Leave the DAG as `DAG.update_needrun` does."""
    dag._needrun, dag._len = set(reasons), len(reasons)
    for job, text in reasons.items():
        dag._reason[job] = _Because(text)
        dag._n_until_ready[job] = len(dag.dependencies[job].keys() & reasons)
