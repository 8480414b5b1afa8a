import json

import pytest

from ari_common.errors import AriError
from ari_sources import seeds
from ari_sources.files.reading import ReadOptions

ACME = {"id": 1, "name": "Acme"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "not of the form"),
        ({"agencies": []}, "no agencies"),
        ({"agencies": [{"name": "Acme"}]}, "agency 1: id must be Domain's number"),
        ({"agencies": [ACME, ACME]}, "agency 2: the id 1 is used twice"),
        ({"agencies": [ACME | {"website": "javascript:1"}]}, "website must be an http"),
        ({"agencies": [ACME | {"agents": [{"id": 2}]}]}, "agent 1 of agency 1: it has no name"),
        ({"agencies": [ACME | {"fone": "1"}]}, "no field called fone"),
        ({"agencies": [ACME], "agents": [{"id": 2, "agency_id": 9}]}, "agent 1: agency_id must"),
    ],
)
def test_a_bad_seed_file_is_refused_with_the_place_and_the_cause(tmp_path, content, message):
    path = tmp_path / "seeds.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))

    with pytest.raises(AriError, match=message):
        seeds.read(path, ReadOptions())
