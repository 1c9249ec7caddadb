"""python start.py SEED MEMORY FOLDER SCRIPT [ARGUMENTS]: runs the script, and records it."""

import sys
from importlib import import_module
from types import ModuleType

if __name__ == "__main__":
    # Under a name of its own, so that none of these files can stand in for one of the script's.
    package = sys.modules["gridtui_recorder"] = ModuleType("gridtui_recorder")
    package.__path__ = [__file__.rpartition("start.py")[0]]
    sys.path[:] = [folder for folder in sys.path if folder != package.__path__[0][:-1]]
    import_module("gridtui_recorder.running").main()
