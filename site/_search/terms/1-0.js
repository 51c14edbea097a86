pullbook.receive([["planning","0č"],["pr","0ć"],["prints","0č"],["probe","0ČčĎ"]])
