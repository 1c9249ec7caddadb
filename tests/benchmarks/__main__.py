"""python -m tests.benchmarks [NAME ...]. Each line is a figure, and its target if it has one."""

import os
import sys
from importlib import import_module

USUAL = ("screen", "links", "rewind", "scale", "training", "learners")  # and soak, for ten minutes

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
for name in sys.argv[1:] or USUAL:
    module = import_module(f"tests.benchmarks.{name}")
    print(f"\n{name}: {module.__doc__}", flush=True)
    module.main()
