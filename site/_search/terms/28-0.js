pullbook.receive([["fabric","0ČčĎ"],["failure","0Ċ"],["fatbin","0Ć"],["fix","0Ăăąĉċ"],["for","0Āč"]])
