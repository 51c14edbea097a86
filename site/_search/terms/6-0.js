pullbook.receive(["5f8db1fc","xV*M*M+)URQ*-HI,I1Sbu¢`b@D7U1S1eba`fPzÜ,LlLLrW^=¢J!}c"])
