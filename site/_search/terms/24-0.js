pullbook.receive([["backport","0ăĆĈ"],["backports","0ć"],["bare","0Ă"],["bindings","0ĆĈ"],["bp","0ą"],["branch","0Ă"],["build","0Ă"]])
