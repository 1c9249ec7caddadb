"""Everything between a canvas and a real terminal, including all use of Textual's insides."""
