pullbook.receive({"host":"github.com","repos":[{"name":"NVIDIA/cuda-python","host":"github.com","spellings":["nvidia/cuda-python"],"map":"_data/NVIDIA/cuda-python/404.js"}]})
