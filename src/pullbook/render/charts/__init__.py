"""The geometry of the charts, which templates/parts/charts.html draws as inline SVG.

Marks are drawn in a box of 1000 by 100 that stretches to the page. Text stays outside it, and so keeps its
size.
"""
