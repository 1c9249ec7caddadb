"""Copies Textual's own widgets onto a canvas, so that they go through our wire too.

Their colours are not used. A text style stands for an ink instead, which then suits any palette.
"""

from rich.style import Style
from textual.screen import Screen
from textual.widget import Widget

from gridtui.draw.canvas import Canvas
from gridtui.draw.palette import Ink, Palette


def copy_widgets(screen: Screen[None], widgets: list[Widget], canvas: Canvas) -> None:
    if screen._layout_required or screen.size != screen.app.size:
        screen._refresh_layout()
    strips = screen._compositor.render_strips()
    for widget in widgets:
        region = widget.region
        bar = widget.vertical_scrollbar.region if widget.show_vertical_scrollbar else None
        for y, strip in enumerate(strips[region.y : region.bottom], region.y):
            x = region.x
            for text, style, _ in strip.crop(region.x, region.right):
                ink = _ink(style or Style(), canvas.palette)
                if bar and bar.contains(x, y):
                    is_thumb = bool(style and style.reverse) or not text.isspace()
                    text, ink = "█" if is_thumb else "│", canvas.palette.faint
                x = canvas.put(x, y, text, ink)


def _ink(style: Style, palette: Palette) -> Ink:
    if style.reverse or style.strike:  # a list drops reverse from its styles
        return palette.chosen
    if style.underline:
        return palette.accent
    if style.bold:
        return palette.strong
    return palette.faint if style.italic else palette.text
