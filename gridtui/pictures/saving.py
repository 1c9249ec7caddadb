"""`--out` for a screen: checked before the run, and written whole after it."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from gridtui.errors import InputError, install_command
from gridtui.experiment.training import Progress
from gridtui.files import check_writable, replacing
from gridtui.pictures.camera import Camera, Exposure
from gridtui.pictures.vector import svg_of
from gridtui.tui.request import Request

if TYPE_CHECKING:
    from gridtui.pictures.lesson_camera import LessonCamera

FASTEST_FILM = 100_000  # steps a second
MOST_FILMED_CELLS = 160 * 48  # every frame is in memory at once


def save_picture(
    path: Path,
    request: Request,
    size: tuple[int, int],
    progress: Progress,
    shows_answer: bool = False,
) -> bool:
    """Returns whether the whole map is in it."""
    kind = path.suffix.lower()
    if kind not in (".svg", ".png", ".gif"):
        raise InputError(f"--out {path}: use .svg or .png for one moment, or .gif for a film")
    if kind != ".svg" and not find_spec("matplotlib"):
        fix = f"use .svg, or run {install_command('matplotlib')}"
        raise InputError(f"--out {path}: this needs the plot extra; {fix}")
    if kind == ".gif":
        _check_film(request, size)
    check_writable(path)

    camera: Camera | LessonCamera
    if request.rehearsal:
        from gridtui.pictures import lesson_camera

        camera = lesson_camera.LessonCamera(request, size, progress, shows_answer)
    else:
        camera = Camera(request, size, progress)
    film = list(camera.film()) if kind == ".gif" else [Exposure(camera.still())]
    canvases, seconds = zip(*film, strict=True)
    with replacing(path) as draft:
        if kind == ".svg":
            draft.write_text(svg_of(canvases[0]), "utf-8")
        else:
            from gridtui.pictures.raster import write_gif, write_png

            if kind == ".png":
                write_png(draft, canvases[0])
            else:
                write_gif(draft, canvases, seconds)
    return not canvases[0].is_cropped


def _check_film(request: Request, size: tuple[int, int]) -> None:
    speed, (width, height) = request.speed, size
    if speed == "max" or (speed != "auto" and speed > FASTEST_FILM):
        raise InputError(f"--speed is too high for a film; use auto, or up to {FASTEST_FILM:,}")
    if width * height > MOST_FILMED_CELLS:
        raise InputError("--size is too large for a film; use no more cells than 160x48")
