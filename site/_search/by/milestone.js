pullbook.receive([["cuda-python 12.8.0 & 11.8.6",[1]],["cuda.bindings 13.2.0 & 12.9.6",[2]],["cuda.core 1.2.0",[3]],["cuda.core beta 2",[0]]])
