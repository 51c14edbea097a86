pullbook.receive("# cuda-python 12.8.0 & 11.8.6\n\n## Fixes\n\n- Fix backport CI ([#381](https://github.com/NVIDIA/cuda-python/pull/381)) by @leofang\n\nThanks to @leofang.\n")
