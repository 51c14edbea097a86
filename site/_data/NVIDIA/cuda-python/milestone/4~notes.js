pullbook.receive("# cuda.core beta 2\n\n## Maintenance\n\n- Add GPU runner for linux-aarch64 ([#289](https://github.com/NVIDIA/cuda-python/pull/289)) by @leofang\n\nThanks to @leofang.\n")
