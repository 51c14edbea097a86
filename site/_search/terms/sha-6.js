pullbook.receive([["604fcaccbd98","0ă"],["63a62cde414e","0č"],["6c3e074e9ff8","0Ą"]])
