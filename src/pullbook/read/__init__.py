"""Finding files, decoding them, and one reader for each format. Raw shapes stop here."""
