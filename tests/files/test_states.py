import pytest

from ari_common.runtime.settings import Settings
from ari_sources.files import places


@pytest.mark.parametrize(
    "cells", [("Bondi", "au-nsw", "2026"), ("Bondi AU-NSW 2026", "", ""), ("Bondi, AU-NSW", "", "")]
)
def test_a_state_may_be_given_by_its_iso_code(cells):
    place = places.place(*cells, None)

    assert (place.suburb, place.state) == ("Bondi", "NSW")


def test_so_may_those_of_a_list_of_suburbs_and_of_the_settings():
    served = places.suburbs_served("Bondi, AU-NSW; Coburg AU-VIC", None, [])

    assert [suburb.id for suburb in served] == ["bondi-nsw", "coburg-vic"]
    assert Settings(states=("au-nsw", "ACT")).exported_states == ["ACT", "NSW"]
