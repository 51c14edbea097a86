"""Works out answers from the merged items and the clones. Nothing here reads a file or writes a page.

`summary` shrinks each item, `catalogue` groups the summaries, and `findings` holds what is known across them.
Each package answers one question.
"""
