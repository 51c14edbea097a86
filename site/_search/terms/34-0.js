pullbook.receive(["5f0f1971","xVJI,I-.QRQJIMOKLK12sJ+bu¢2Mu,t,bc9XEYXYY8x;q. %JDI"])
