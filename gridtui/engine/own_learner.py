"""A user's learner: ordinary Python, with its faults traced to its own lines."""

import inspect
import shlex
import threading
from collections.abc import Sequence
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from msgspec.structs import replace

from gridtui.engine import own_settings
from gridtui.engine.blame import Halt, Hook, blame
from gridtui.engine.learner import IN_THE_LOOP, USUAL_ALPHA, Algorithm, Learner, Planner, describe
from gridtui.engine.own_checks import with_checks
from gridtui.engine.own_modules import Importer
from gridtui.engine.own_sources import MAIN, Sources, may_draw_from_globals, read_sources
from gridtui.engine.own_state import OwnState, is_active
from gridtui.engine.source_kinds import is_script
from gridtui.engine.supervision import Call, calls
from gridtui.errors import InputError
from gridtui.files import read_text
from gridtui.settings import OptionValues, checked_defaults
from gridtui.words import plain

# Any, in this file: the user's code may take and return anything.

LOADING_PATIENCE = 4  # a file may take this many times as long to load as a call may take


def load_own(name: str, title: str = "") -> Algorithm:
    text = read_text(Path(name))
    if is_script(text):
        file = shlex.quote(name)
        raise InputError(
            f"{name} is a whole script, with a loop of its own, but --algo takes a file with "
            f"learn(memory, settings, move, rng); watch it with gridtui run {file}, "
            f"or test it with gridtui check {file}"
        )
    return _from_sources(read_sources(name, text), title or plain(Path(name).name))


def title_among(name: str, others: Sequence[str]) -> str:
    """The file's name, with as many of its folders as tell it from the others."""
    parts, rivals = Path(name).parts, [Path(other).parts for other in others if other != name]
    for length in range(1, len(parts) + 1):
        if all(rival[-length:] != parts[-length:] for rival in rivals):
            return plain(str(Path(*parts[-length:])))
    return plain(name)


def _from_sources(sources: Sources, title: str) -> Algorithm:
    name, importer = sources[MAIN].path, Importer(sources)
    loaded = OwnState(importer, may_draw_from_globals(sources))
    with loaded.active():
        module = _guarded(importer.module, name, LOADING_PATIENCE)(MAIN)
        written = _described(module, sources, title)
        found = with_checks(written)

    def in_a_run(function: Hook) -> Hook:
        guarded = _guarded(function, name)

        @wraps(function)
        def hook(*arguments: Any) -> Any:
            if is_active(importer):
                return guarded(*arguments)
            with loaded.for_new_run(0, keeps_printed=False).active():  # as `caveat` is called
                return guarded(*arguments)

        return hook

    hooks = {hook: getattr(found, hook) for hook in found.HOOKS if getattr(found, hook)}
    guarded: dict[str, Any] = {
        hook: _for_each_step(function, name) if hook in IN_THE_LOOP else in_a_run(function)
        for hook, function in hooks.items()
    }
    if isinstance(written, Learner):
        guarded["as_written"] = written, sources
    return replace(found, title=title, new_state=loaded.for_new_run, **guarded)


def _described(module: ModuleType, sources: Sources, title: str) -> Algorithm:
    """`describe` is shown a stand-in for the module, with only what a built-in's could hold."""
    name, reads = sources[MAIN].path, own_settings.reads_in(sources)
    stand_in = ModuleType(module.__name__)
    parts = vars(stand_in)
    parts.update(vars(module))
    for hook in (*Learner.HOOKS, *Planner.HOOKS):
        if callable(parts.get(hook)):
            parts[hook] = _of_the_active_run(module, hook)
    own: OptionValues = {}
    if isinstance(given := parts.get("DEFAULTS"), dict):
        parts["DEFAULTS"], own = own_settings.split_defaults(given, reads, name)

    found = describe(stand_in, name, recipe=(_from_sources, (sources, title)))
    if not isinstance(found, Learner):
        if own:
            raise InputError(
                f"{name}: a planner has no settings; make {next(iter(own))} a constant"
            )
        return found

    fields = reads.of_settings
    if own:  # declaring those must not cost it the usual ones
        used = {getattr(hook, "__name__", "") for hook in (found.choose, found.new_memory)}
        fields = fields | own_settings.read_on_its_behalf(reads.names | used)
    usual = {**own_settings.defaults_of_those_read(fields, found.defaults)}
    if "alpha" in usual:
        usual["alpha"] = USUAL_ALPHA[found.predicts]
    return replace(
        found,
        defaults={**checked_defaults(usual, str), **found.defaults, **own},
        own_options=own_settings.own_options(own, Path(name).name),
    )


def _of_the_active_run(module: ModuleType, name: str) -> Hook:
    """With `learn = agent.learn`, each run has an agent of its own."""
    hook: Hook = getattr(module, name)
    if inspect.isgeneratorfunction(hook) or inspect.iscoroutinefunction(hook):
        fault = TypeError(f"{name} would never run; take out its yield or async")
        raise blame(str(module.__file__), hook, fault)
    if inspect.isfunction(hook):
        return hook
    return wraps(hook, updated=())(lambda *arguments: getattr(module, name)(*arguments))


def _for_each_step(function: Hook, name: str) -> Hook:
    """Always called in a run, which has quietened NumPy. With no screen, nobody times it."""
    timed = _guarded(function, name)

    @wraps(function)
    def hook(*arguments: Any) -> Any:
        if calls.are_watched:
            return timed(*arguments)
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            raise blame(name, function, error) from error

    return hook


def _guarded(function: Hook, name: str, patience: int = 1) -> Hook:
    def guarded(*arguments: Any) -> Any:
        outer = calls.present
        try:
            try:
                calls.present = Call(threading.get_ident(), patience)
                with np.errstate(all="ignore"):  # the table's own check says more than a warning
                    return function(*arguments)
            finally:
                calls.end(outer)
        except (Exception, SystemExit, Halt) as error:
            calls.present = outer
            raise blame(name, function, error) from error

    return guarded
