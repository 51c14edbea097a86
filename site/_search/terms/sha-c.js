pullbook.receive([["c41ba9905fec","0Ć"]])
