"""Execute one notebook."""

import logging
import signal
import tempfile
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from contractive.errors import UserError
from contractive.jobs.job import Job

log = logging.getLogger(__name__)

_SECONDS_PER_CELL = 600


def chapter(
    job: Job,
    *,
    executed: Path,
    notebook: Path,
    results: list[Path],
    parameters: dict[str, Any],
) -> None:
    """`parameters` names the `results` by their paths from the study's folder, where it runs."""
    study = Path(*results[0].parts[:2])
    if unknown := parameters.keys() - papermill.inspect_notebook(notebook).keys():
        raise UserError(f"{notebook} does not declare the parameter {min(unknown)!r}")

    with tempfile.TemporaryDirectory() as sockets:

        class OwnKernel(AsyncKernelManager):
            """This environment's Python, on sockets of its own, so that no two race for a port."""

            def __init__(self, **options: Any) -> None:
                only_ours = KernelSpecManager(kernel_dirs=[])
                super().__init__(
                    **options, kernel_spec_manager=only_ours, transport="ipc", ip=f"{sockets}/k"
                )

            async def shutdown_kernel(self, now: bool = False, restart: bool = False) -> None:  # type: ignore[override]
                # Jupyter would interrupt it first, which a kernel that is not yet idle logs as an error.
                await self.signal_kernel(signal.SIGKILL)
                await super().shutdown_kernel(now=True)

        try:
            result = papermill.execute_notebook(
                notebook.absolute(),
                executed.absolute(),
                parameters,
                cwd=study,
                kernel_name="python3",
                kernel_manager_class=OwnKernel,
                execution_timeout=_SECONDS_PER_CELL,
                request_save_on_cell_execute=False,
                progress_bar=False,
            )
        except papermill.PapermillExecutionError as fault:
            raise UserError(f"{notebook} failed:{fault}") from None
    for output in (output for cell in result.cells for output in cell.get("outputs", ())):
        if output.output_type == "stream":
            log.warning("%s", output.text)
