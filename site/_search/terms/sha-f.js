pullbook.receive([["f1267cd7fa7f","0Ā"]])
