pullbook.receive([["nightly","0Ċċ"],["not","0Čč"],["numba","0ĉĊċ"],["number","0ą"],["nv","0Ć"],["nvfatbin","0ĆĈ"],["nvidia","0Ĉ"]])
