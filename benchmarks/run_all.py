"""Runs every benchmark, or those named: `python benchmarks/run_all.py [tower scale ...]`."""

import os
import subprocess
import sys
from pathlib import Path


def main():
    here = Path(__file__)
    scripts = {
        path.stem: path for path in sorted(here.parent.glob("*.py")) if path.name != here.name
    }
    chosen = sys.argv[1:] or list(scripts)
    if unknown := [name for name in chosen if name not in scripts]:
        sys.exit(f"no benchmark is named {unknown[0]!r}: choose from {', '.join(scripts)}")
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    failed = []
    for name in chosen:
        print(f"\n== {name} ==", flush=True)
        if subprocess.run([sys.executable, scripts[name]], env=one_thread).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"\nfailed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
