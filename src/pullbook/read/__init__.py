"""Files and clones become the model: `files` finds and decodes, `formats` reads dumps, `git` reads clones.

Raw shapes stop here. Nothing is imported at this level, so that finding files does not load the readers.
"""
