"""The geometry of the charts. Marks are drawn in a box of 1000 by 100 that stretches; text does not."""
