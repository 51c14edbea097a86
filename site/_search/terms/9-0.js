pullbook.receive(["6a11e16e","eJyLjlaqUIrViVYCERaxsVwsDAxM3MxMPABOgASd"])
