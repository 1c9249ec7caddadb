"""One screen for each mode: its keys, and what it paints."""
