"""Runs the stages, with the store, the worker processes and the output folder. No stage knows this package.

It is not called `build`, because `pullbook.build` is a public function.
"""
