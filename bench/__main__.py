"""Prints the tables of docs/performance.md and docs/languages.md.

    python -m bench PEERS [GROUP…]

PEERS is the folder that holds the environments `glotter` and `dmoj`.
"""

import os
import sys
import tempfile
from pathlib import Path

from bench import features, growth, runs
from bench.measure import Bench
from harness.support.files import cache_folder

GROUPS = {
    "languages": runs.languages,
    "cases": runs.many_cases,
    "suite": runs.whole_suite,
    "vectors": features.vectors,
    "diff": features.diff_and_fuzz,
    "reference": features.reference,
    "growth": growth.growth,
    "signals": runs.interruption,
}


def main(peers: str, *groups: str) -> None:
    with tempfile.TemporaryDirectory(prefix="conform-bench-") as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        assert cache_folder().is_relative_to(scratch)
        bench = Bench(Path(scratch), Path(peers).absolute())
        for name in groups or GROUPS:
            print(f"\n{name}")
            for row in GROUPS[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)


main(*sys.argv[1:])
