pullbook.receive(["1b897e57","x=H1 @]g0Cbt9M+Th1e	DAq d';:%TZcvDa&*^iuJldi>#[_{IvMo8<;gJ$qhxQ>"])
