"""A new command, tool, route, hook, directive or export fails here until it is listed as a reader or as none."""

from tests.privacy import surface
from tests.privacy.readers import READERS


def test_all_that_is_offered_is_listed_as_a_reader_or_as_none(twin):
    offered = surface.offered(twin)
    readers = {reader.name for reader in READERS}
    others = {name for names in surface.NOT_READERS.values() for name in names}

    assert offered - readers - others == set(), "Add it to READERS in readers.py, or to NOT_READERS in surface.py."
    assert (readers | others) - offered == set(), "The product no longer offers this."
    assert readers & others == set()
