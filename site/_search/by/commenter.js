pullbook.receive(["8c24c512","x-A wC5BV7?P+3B/j7O4^jf`	A$3[1&BE@Qh3s)|ÜOy[mF&mRLjdQE9~dcv.j(x.8JgZC5a1GA:%0Jhs1I$"])
