"""Write exhibits as HTML, SVG, CSV and LaTeX."""
