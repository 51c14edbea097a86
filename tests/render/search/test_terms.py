import json

import pytest
from dumps import ROOT

from pullbook.render.search.terms import pieces, words_of_piece


@pytest.mark.parametrize(("text", "expected"), json.loads((ROOT / "tests/terms.json").read_bytes()))
def test_python_finds_the_terms_of_the_shared_table(text, expected):
    assert [list(terms) for piece in pieces(text) for terms in words_of_piece(piece)] == expected
