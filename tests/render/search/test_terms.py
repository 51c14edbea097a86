import json

import pytest
from dumps import ROOT

from pullbook.render.search.terms import terms


@pytest.mark.parametrize(("text", "expected"), json.loads((ROOT / "tests/terms.json").read_bytes()))
def test_python_finds_the_terms_of_the_shared_table(text, expected):
    assert sorted(term.decode() for term in terms(text.encode())) == expected
