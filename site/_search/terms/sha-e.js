pullbook.receive([["e2e64811b5e6","0ā"],["e6db490a047e","0ā"],["eeda2ad84486","0ā"]])
