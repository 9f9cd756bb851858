"""Run one peer for bench/suite: python -m peers MODULE.FUNCTION ARGUMENT..."""

import importlib
import json
import os
import resource
import sys
import time

from peers import Work

# Short work is repeated for about so many seconds, since its first run fills caches.
PATIENCE = 1.5


def measure(work: Work) -> dict[str, object]:
    start = time.perf_counter()
    answer = work()
    times, finished = [time.perf_counter() - start], time.time()
    cpu, mb = sum(os.times()[:4]), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    while len(times) < 8 and sum(times) < PATIENCE:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return {"answer": "" if answer is None else str(answer), "finished": finished, "cpu": cpu, "mb": mb, "warm": min(times)}


def main() -> None:
    module, function = sys.argv[1].split(".")
    try:
        report = measure(getattr(importlib.import_module(f"peers.{module}"), function)(*sys.argv[2:]))
    except ModuleNotFoundError as error:
        report = {"missing": error.name}
    print("\n" + json.dumps(report), flush=True)
    os._exit(0)  # unloading PyTorch takes a second, which no figure includes


main()
