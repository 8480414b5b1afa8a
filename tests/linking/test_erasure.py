import pytest

from ari_common.model.erasure import fingerprints_of, fingerprints_to_check

MOBILE = {"mobile": "0491 570 006"}
OTHER_MOBILE = {"mobile": "0491 570 156"}
ERASED = fingerprints_of(
    [{"first_name": "Robert", "last_name": "Vale", **MOBILE}], ["1"], ["Ray White"]
)


@pytest.mark.parametrize(
    ("name", "details", "agency", "is_erased"),
    [
        ("Robert Vale", OTHER_MOBILE, "1", True),
        ("Rob Vale", {}, "1", True),
        ("Bob Vale", {"phone": "+61491570006"}, "2", True),
        ("R Vale-Hart", MOBILE, "2", True),
        ("Robert Vale", {}, "2", True),
        ("Robert Vale", OTHER_MOBILE, "2", False),
        ("Anna Vale", MOBILE, "1", False),
    ],
)
def test_who_is_taken_for_an_erased_person(name, details, agency, is_erased):
    profile = dict(zip(("first_name", "last_name"), name.split(), strict=True)) | details

    assert bool(ERASED & fingerprints_to_check(profile, [agency], "Ray White Pty Ltd")) == is_erased
