import random

import pytest
from dumps import inflated

from pullbook.render.deflating import deflated


@pytest.mark.parametrize("size", [*range(16), 5000])
def test_any_bytes_come_back_from_a_text_that_a_script_can_quote(size):
    data = random.Random(size).randbytes(size)
    assert inflated(deflated(data)) == data
    assert not set(deflated(data).decode()) & set('\0\n\r"\\')


def test_the_text_is_less_than_a_fifth_longer_than_data_that_does_not_shrink():
    assert len(deflated(random.Random(1).randbytes(100_000))) < 120_000
