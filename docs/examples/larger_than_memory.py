"""The mean and deviation of an array that no worker's pool can hold, while a worker is killed."""

import logging
import os
import signal

import dask
import dask.array as da
from distributed import Client, LocalCluster, Worker, WorkerPlugin, wait

import lanewise as lw

MIB = 2**20
POOL_LIMIT = 128 * MIB
WORKERS = 2


class LimitedPool(WorkerPlugin):
    """A plugin also reaches the workers that start later."""

    def setup(self, worker: Worker) -> None:
        lw.Device().set_memory_limit(POOL_LIMIT)


def main() -> None:
    with dask.config.set({"array.backend": "lanewise"}):
        x = da.random.default_rng(1).random((32768, 4096), chunks=(512, 4096))
    print(f"{x.nbytes // MIB} MiB, with {POOL_LIMIT // MIB} MiB for each of {WORKERS} workers")

    # Without a host, distributed would look for this machine's address on the network.
    cluster = LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=logging.CRITICAL,
    )
    with cluster, Client(cluster) as client:
        client.register_plugin(LimitedPool())
        processes = client.run(os.getpid)
        early, *later = client.compute([x[:8192].mean(), x.mean(), x.std()])

        wait(early)
        os.kill(min(processes.values()), signal.SIGKILL)  # Dask computes its part again.
        print("killed a worker")

        mean, deviation = client.gather(later)
        print(f"mean {mean:.3f}, deviation {deviation:.3f}, as {type(mean).__name__}")


if __name__ == "__main__":
    main()
