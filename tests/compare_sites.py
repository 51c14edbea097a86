"""Fails unless two sites are the same. Unlike diff, it allows for another build of zlib."""

import sys

from dumps import tree

if __name__ == "__main__":
    _, expected_folder, built_folder = sys.argv
    expected, built = tree(expected_folder), tree(built_folder)
    if not expected:
        sys.exit(f"{expected_folder} has no files")
    differing = sorted(path for path in expected | built if expected.get(path) != built.get(path))
    if differing:
        sys.exit("\n".join([f"These differ between {expected_folder} and {built_folder}:", *differing]))
    print(f"All {len(expected)} files are the same")
