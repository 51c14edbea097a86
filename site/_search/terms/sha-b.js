pullbook.receive([["b0dc40f174e8","0ā"],["b8e5488932fa","0Ċ"],["bd75451e06e5","0ĉ"]])
