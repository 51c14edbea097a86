pullbook.receive([[".github/workflows/gh-build-and-test.yml","0Ā"]])
