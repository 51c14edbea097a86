pullbook.receive(["b608bfcb","eJyLjlayVIrViVYCEYaGsbFcLAwMTFyMTNzMTNwAXBgElA=="])
