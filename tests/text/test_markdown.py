import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from pullbook.text import markdown
from pullbook.text.markdown import as_text, with_code_spans

PIECES = ["a", "B", "1", "www", "GH", "gh", "tada", "abcdef1", ": ", *" ,'()/.-_:+=&#@`*"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_a_title_that_passes_for_plain_words_needs_no_escaping(title):
    quickly = as_text(title), with_code_spans(title)
    with patch.object(markdown, "_ONLY_WORDS", re.compile("(?!)")):
        assert quickly == (as_text(title), with_code_spans(title))
