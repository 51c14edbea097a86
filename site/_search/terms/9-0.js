pullbook.receive(["6a11e16e","eF6LjlaqUIrViVYCERaxsVwsDAxM3MxMPABOgASd"])
