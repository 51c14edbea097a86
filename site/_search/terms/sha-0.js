pullbook.receive([["002dbff27a3b","0ā"]])
