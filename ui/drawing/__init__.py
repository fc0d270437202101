"""Draws scenes and accuracy curves: as SVG, with matplotlib, as a GIF and in notebooks."""
