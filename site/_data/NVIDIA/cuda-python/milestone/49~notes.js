pullbook.receive("# cuda.core 1.2.0\n\n## Fixes\n\n- fix(ci): use numba-cuda-mlir wheel-only skips ([#2733](https://github.com/NVIDIA/cuda-python/pull/2733)) by @rwgk\n\nThanks to @rwgk.\n")
