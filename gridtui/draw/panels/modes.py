"""The panels of the modes in which the user changes something."""

from typing import NamedTuple

from gridtui.draw.canvas import Button, Line
from gridtui.draw.palette import Palette
from gridtui.draw.panels.bars import Key
from gridtui.draw.text import justify, pack
from gridtui.settings import OptionValues, rounded, symbol_of
from gridtui.worlds.layout import Cell


class SettingsPanel(NamedTuple):
    values: OptionValues
    picked: str
    typed: str

    def lines(self, width: int, rows: int, palette: Palette) -> list[Line]:
        names = list(self.values)
        first = max(names.index(self.picked) + 1 - rows, 0)  # in a low window, the list scrolls
        return [self._line(name, width, palette) for name in names[first : first + rows]]

    def _line(self, name: str, width: int, palette: Palette) -> Line:
        symbol, pick = symbol_of(name, {}), f"pick_setting('{name}')"
        is_greek = len(symbol) == 1 and not symbol.isascii() and symbol != name
        label = f"{symbol if is_greek else ' '} {name.replace('_', ' ')}"
        value, inks = rounded(self.values[name]), (palette.faint, palette.text)
        if name == self.picked:
            value, inks = (
                f"{self.typed}_" if self.typed else value,
                (palette.accent, palette.chosen),
            )
        if len(value) > (room := width - len(label) - 3):
            value = "…" + value[1 - room :]  # a file is told by its end
        lower, higher = (
            Button(arrow, f"adjust({by}, '{name}')") for arrow, by in (("◄", -1), ("►", 1))
        )
        dial = [(lower, inks[0]), (Button(value.center(6), pick), inks[1]), (higher, inks[0])]
        return justify([(Button(label, pick), inks[0])], dial, width)


class ToolsPanel(NamedTuple):
    cell: Cell
    tools: tuple[Key, ...]
    fact: str = ""  # about the cell

    def lines(self, width: int, rows: int, palette: Palette) -> list[Line]:
        tools = [
            [(Button(f"{name} ", action), palette.accent), (Button(does, action), palette.text)]
            for name, does, action in self.tools
        ]
        title = [("Cell ({},{})".format(*self.cell), palette.strong)]
        return [justify(title, [(self.fact, palette.text)], width), *pack(tools, width)]
