"""Spread the files over this machine's cores, or over a Dask cluster."""

import logging
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from joblib import Parallel, cpu_count, delayed, parallel_config

from claimcheck.errors import ClaimcheckError
from claimcheck.history.audit import Job, audit_file
from claimcheck.history.inputs import Input
from claimcheck.history.records import Audit

_BYTES_PER_WORKER = 8_000_000  # with less to read, a worker takes longer to start than it saves
_CONNECT_SECONDS = 10


def audit_all(inputs: Sequence[Input], job: Job, *, jobs: int | None = None, dask: str = "") -> Generator[Audit]:
    """An audit for each input, in their order. `dask` is a scheduler's address."""
    waiting = iter(inputs)
    with _cluster(dask) if dask else _cores(min(jobs or _worth_starting(inputs), len(inputs))):
        parallel = Parallel(return_as="generator", batch_size=1, pre_dispatch="4 * n_jobs")
        audits = parallel(delayed(audit_file)(entry, job) for entry in waiting)
        try:
            for audit in audits:  # noqa: UP028 - `yield from` would cancel the tasks under way
                yield audit
        except GeneratorExit:
            # joblib prints tracebacks when it cancels, so start nothing more and let the rest end.
            deque(waiting, maxlen=0)
            deque(audits, maxlen=0)
            raise


def _worth_starting(inputs: Sequence[Input]) -> int:
    return min(int(cpu_count()), 1 + sum(entry.size for entry in inputs) // _BYTES_PER_WORKER)


@contextmanager
def _cores(count: int) -> Iterator[None]:
    try:
        with parallel_config(backend="loky", n_jobs=max(count, 1), inner_max_num_threads=1):
            yield
    except BrokenExecutor as error:
        raise ClaimcheckError("a worker was killed, perhaps for lack of memory; try a lower --jobs") from error


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise ClaimcheckError("--dask needs Dask: install claimcheck with its `dask` extra") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClaimcheckError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise ClaimcheckError(f"the Dask cluster at {address} has no workers") from error
        try:
            with parallel_config(backend="dask", n_jobs=-1):
                yield
        except KilledWorker as error:
            raise ClaimcheckError("Dask workers died: each needs this release of claimcheck, and 1 GB") from error
