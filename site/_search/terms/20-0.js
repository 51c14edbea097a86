pullbook.receive(["b608bfcb","eF6LjlayVIrViVYCEYaGsbFcLAwMTFyMTNzMTNwAXBgElA=="])
