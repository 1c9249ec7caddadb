"""The screen as a file: one moment as SVG or PNG, or a film as GIF. No terminal is needed."""
