"""What shipped and where: releases, their notes, and backports.

`release` and `backports` make pages. `notes` and `shipped_in` make parts that other pages show too.
"""
