"""The pages about one repository as a whole.

These are its overview, queue, monthly activity and lists. Milestones and releases have folders of their own.
"""
