"""A screen with one of Textual's own widgets on it: an input, a list or a page of text."""

from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from gridtui.draw.canvas import Canvas, Surface
from gridtui.tui.screens.base import SAME_KEYS, CanvasScreen
from gridtui.tui.terminal.widgets import copy_widgets


class Dialog(CanvasScreen):
    """It draws what lies round its `widget`. See `copy_widgets` for what the styles mean."""

    DEFAULT_CSS = """
    Dialog { overflow: hidden; }
    Dialog * { scrollbar-size-vertical: 1; }
    """
    AUTO_FOCUS = ""
    widget: Widget

    def on_mount(self) -> None:
        self.set_focus(self.widget, scroll_visible=False)

    def render_canvas(self, surface: Surface) -> Canvas:
        canvas = super().render_canvas(surface)
        if self.fits(surface):
            copy_widgets(self, [self.widget], canvas)
        return canvas

    def render_lines(self, crop: Region) -> list[Strip]:
        return [Strip.blank(crop.width)] * crop.height

    def is_for_a_widget(self, event: events.MouseEvent) -> bool:
        return bool(self.app.mouse_captured) or self.widget.region.contains(*event.screen_offset)

    async def press(self, key: str) -> None:
        """The widget's own keys are run here, not queued, so that typing keeps its order."""
        key = SAME_KEYS.get(key, key)
        if self.action_for(key):
            await super().press(key)
        elif (found := self.active_bindings.get(key)) and found.node is self.widget:
            await self.widget.run_action(found.binding.action)
