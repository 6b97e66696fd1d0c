"""Figures as inline SVG. Each is drawn for a width, so that a phone gets its own layout and not a shrunken one."""
