"""Runs a benchmark's function with the last release's code, as a baseline in the same run."""

import inspect
import io
import json
import os
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

RELEASE = "ef8b732"
_CALL = """
import json, runpy, sys
script, name, arguments = sys.argv[1:]
print(json.dumps(runpy.run_path(script)[name](*json.loads(arguments))))
"""


@cache
def _unpacked():
    root, folder = Path(__file__).parents[2], TemporaryDirectory()
    archive = subprocess.run(["git", "archive", RELEASE], cwd=root, capture_output=True)
    if archive.returncode:
        sys.exit(f"This benchmark needs the release {RELEASE} in the clone's history.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(Path(folder.name, "mesa_hunch"), filter="data")
    Path(folder.name, "mesa_hunch", "__init__.py").touch()
    return folder


def in_release(function, *arguments):
    """What the function returns there. It takes and gives JSON, and its file must import there."""
    script = inspect.getfile(function)
    path = os.pathsep.join([_unpacked().name, str(Path(script).parent)])
    command = [sys.executable, "-c", _CALL, script, function.__name__, json.dumps(arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))
