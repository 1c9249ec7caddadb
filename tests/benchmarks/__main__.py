"""python -m tests.benchmarks [NAME ...]. Each line is a figure, and its target if it has one."""

import os
import sys
from importlib import import_module

# There is also soak, which takes ten minutes.
USUAL = (
    "screen",
    "links",
    "rewind",
    "scale",
    "edits",
    "training",
    "learners",
    "own",
    "scripts",
    "lessons",
)

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
for name in sys.argv[1:] or USUAL:
    module = import_module(f"tests.benchmarks.{name}")
    print(f"\n{name}: {module.__doc__}", flush=True)
    module.main()
