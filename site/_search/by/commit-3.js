pullbook.receive(["1007fcff","xV26507L436M63UR	6U&%YX&&''&&bcc9VO0'Z"])
