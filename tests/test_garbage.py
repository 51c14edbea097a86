import gc
import weakref

import pytest

from pullbook import garbage


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def as_in_a_command():
    gc.disable()
    yield
    gc.unfreeze()
    gc.enable()


def test_a_batch_frees_its_own_cycles_and_the_rest_are_freed_with_the_project():
    older = weakref.ref(Cycle())
    with garbage.collecting_new_cycles():
        newer = weakref.ref(Cycle())
    assert (bool(older()), bool(newer())) == (True, False)
    garbage.collect_all()
    assert not older()


def test_a_program_that_imports_pullbook_has_nothing_frozen():
    gc.unfreeze()
    gc.enable()
    with garbage.collecting_new_cycles():
        pass
    assert gc.get_freeze_count() == 0
