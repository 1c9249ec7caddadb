"""Lets a notebook show an object as a picture."""


class Displayed:
    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        # The one import against the flow of the layers: only a notebook ever calls this.
        from gridtui.pictures.notebook import svg_for

        return svg_for(self)
