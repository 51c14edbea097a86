pullbook.receive([["535cedd39544","0ā"],["589ea5a0866d","0ā"],["5dbf88942fd9","0ć"],["5eacb1be02b9","0ā"]])
