"""Which column of a table of permits is what."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from ari_sources.permits.values import DATES, LABELS, is_personal_label, label_key, without_note

_USUAL: Mapping[str, tuple[str, ...]] = {
    "number": (
        "PermitNum", "Permit", "Permit Nbr", "Building Permit Number", "Record Num", "Record ID",
        "B1_ALT_ID", "Alt ID", "FolderNumber", "FolderNumb", "Application No", "Case No",
        "PermitID",
    ),
    "type": (
        "PermitTypeDesc", "Permit Type Description", "Permit Type Definition", "PermitTypeDescr",
        "B1_APP_TYPE_ALIAS", "Job Type", "Work Type", "Type of Work", "B1_PER_CATEGORY",
        "B1_PER_SUB_TYPE", "B1_PER_TYPE",
    ),
    "status": ("StatusCurrent", "Current Status", "Status Desc", "Filing Status", "B1_APPL_STATUS"),
    "mapped_type": ("PermitTypeMapped",),
    "mapped_status": ("StatusCurrentMapped",),
    "opened": (
        "Application Start Date", "Filing Date", "Filed Date", "Date Filed", "Date Applied",
        "Apply Date", "Open Date", "Received Date", "Date Received", "InDate", "Applied", "Opened",
        "App Date", "Appl Date",
    ),
    "issued": ("Permit Issue Date", "Issuance Date", "Issued Dt", "Issue Dt", "Iss Date", "Issued"),
    "expires": (
        "ExpiresDate", "Expiry Date", "Expire Date", "Expired Date", "Permit Expiration Date",
        "Date Expires", "Expires On", "Expires", "Expiration", "Exp Date",
    ),
    "completed": (
        "Completion Date", "Date Completed", "Final Date", "Finaled Date", "Finalized Date",
        "Date Finaled", "COIssuedDate", "CoCcDate", "CofO Date",
    ),
    "address": (
        "OriginalAddress1", "Site Address", "Property Address", "Project Address", "Job Address",
        "Job Site Address", "Situs Address", "Permit Address", "Work Address", "Location Address",
        "Site Location", "Job Location", "Project Location", "Prop Address", "Prop Addre",
        "Primary Address", "Full Address", "Street Address", "Address Line 1", "Address 1",
    ),
    "house_number": (
        "Street Number", "Street No", "Street Num", "House Number", "House No", "House #",
        "House Num", "St No", "St Num", "Street Nbr", "Address Number", "Address Start",
    ),
    "fraction": ("Street Number Suffix", "Address Fraction Start", "House Fraction"),
    "direction": (
        "Street Direction", "Street Prefix", "Street Dir", "St Dir", "Pre Direction", "Pre Dir",
        "Dir",
    ),
    "street": ("Street Name", "St Name", "Street"),
    "suffix": ("Street Type", "St Type", "Street Suffix", "Street Name Suffix", "Suffix", "Sfx"),
    "post_direction": ("Suffix Direction", "Post Direction", "Post Dir"),
    "unit": (
        "OriginalAddress2", "Unit Number", "Unit No", "Unit Range Start", "Unit", "Suite", "Apt",
        "Apt No",
    ),
    "city": ("OriginalCity", "Site City", "Situs City", "Property City", "Job City", "City"),
    "state": ("OriginalState", "Site State", "Situs State", "Property State", "State"),
    "zip": (
        "OriginalZip", "Site Zip", "Situs Zip", "B1_SITUS_ZIP", "Property Zip", "Job Zip",
        "Zip Code", "Zip", "Postal Code",
    ),
    "parcel": (
        "PIN", "APN", "Parcel No", "Parcel Num", "Parcel Nbr", "Assessor Parcel Number",
        "Tax Parcel", "Folio Number", "Folio", "STRAP", "PCN", "B1_PARCEL_NBR", "PIN List",
        "Main Parcel",
    ),
    "description": (
        "Work Description", "Job Description", "Permit Description", "Description of Work",
        "Scope of Work", "Folder Description", "Folder Des", "Work Desc", "Permit Desc",
    ),
    "valuation": (
        "EstProjectCost", "Declared Valuation", "Total Job Valuation", "Total Valuation",
        "Reported Cost", "Estimated Cost", "Estimated Value", "Estimated Job Cost",
        "Construction Value", "Construction Cost", "Project Value", "Project Cost", "Job Cost",
        "Est Cost", "Est Value", "G3_VALUE_TTL", "Value",
    ),
    "url": ("Link", "Link.url", "URL", "ACA_URL"),
    "contractor": (
        "ContractorCompanyName", "Contractor Company", "Contractor Business Name",
        "Contractor's Business Name", "Permittee's Business Name", "Contractor Name", "Contractor",
        "General Contractor",
    ),
    "license_number": (
        "ContractorLicNum", "Contractor License Number", "Contractor License",
        "Permittee's License #", "Contractor Number", "License Number", "License No", "License #",
    ),
    "license_type": ("ContractorTrade", "Permittee's License Type", "License Type"),
    "owner": ("Owner Name", "Owner's Name", "Owner", "Property Owner", "Property Owner Name"),
    "owner_first_name": ("Owner First Name", "Owner's First Name"),
    "owner_last_name": ("Owner Last Name", "Owner's Last Name"),
    "applicant": ("Applicant Name", "Applicant's Name", "Applicant Full Name", "Applicant"),
    "applicant_first_name": ("Applicant First Name", "Applicant's First Name"),
    "applicant_last_name": ("Applicant Last Name", "Applicant's Last Name"),
}  # fmt: skip
# Beside a more exact heading, these hold a code, a related number or someone's own address.
_VAGUE = (
    "Permit/Application Number", "Application Number", "Application #", "Case Number",
    "Building Number", "Application No", "Case No", "Record ID", "PermitID",
    "Permit Type", "Application Type", "Case Type", "Type", "Job Type", "Work Type", "Type of Work",
    "B1_PER_CATEGORY", "B1_PER_SUB_TYPE", "B1_PER_TYPE",
    "Address", "Full Address", "Street Address", "Address Line 1", "Address 1",
)  # fmt: skip
# Accela's own status, which goes on to expire where a publisher's copy stays at "Issued".
_SURE = ("B1_APPL_STATUS",)

COLUMNS: Mapping[str, tuple[str, ...]] = {
    field: tuple(sorted(LABELS.get(field, ()) + names, key=lambda h: (h in _VAGUE) - (h in _SURE)))
    for field, names in _USUAL.items()
}
"""Each field, and the headings that usually hold it, best first. BLDS's are among them."""

STREET = ("house_number", "fraction", "direction", "street", "suffix", "post_direction")
SOMEONES = "(of a contact)"

_PARTY = re.compile(
    r"owner|applicant|contractor|permittee|contact|tenant|agent|architect|engineer|mail"
    r"|builder|company|business|firm",
    re.IGNORECASE,
)
_REACHES_SOMEONE = re.compile(r"phone|fax|e.?mail|licen[sc]e|^name$", re.IGNORECASE)
_ANYONES_STREET = re.compile(
    r"(full|street|primary)?address(line)?\d?|street(name|number|num|no|type|suffix|direction)?"
    r"|house(number|num|no)?|st(name|num|no|type|dir)|street(nbr|dir)|dir|sfx|unit|suite|apt(no)?"
)
_ANYONES_PLACE = re.compile(r"city|state|zip(code)?|postalcode")
_MAY_BE_STREET = re.compile(r"addr|street|location|situs", re.IGNORECASE)


_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|#")
# Each word, and then those that mean the same in a heading.
_SPELLINGS = """
    number num nbr no nr numb #, id identifier, date dt on, description desc descr descrip,
    address addr, street st str, house hse, direction dir directional, prefix pfx, suffix sfx,
    cost value val, estimated est estimate declared reported, construction const constr,
    job project proj work, site situs property prop, license licence lic, amount amt,
    applied application appl app filed filing submitted submittal opened open received entered,
    issued issue issuance iss, expires expiration expiry expire exp, zip zipcode postal,
    completed completion complete finaled final finalized
"""
_SAME_WORD = {word: group.split()[0] for group in _SPELLINGS.split(",") for word in group.split()}
# Words that leave the meaning of a field's heading as it is. Beside another field's, they may not.
_MAY_STAND_WITH = {
    **dict.fromkeys(DATES, "permit record case"),
    **dict.fromkeys((*STREET, "unit", "city", "state", "zip"), "site job"),
    "status": "permit record case current 1",
    "address": "full main display",
    "parcel": "number id tax assessor site main",
    "description": "job permit brief proposed",
    "valuation": "job estimated construction total amount proposed",
}
# Without one of these it is in doubt: "Final" may be a yes, "Total Cost" the fees, "St" the state.
_NEEDS_ONE_OF = {
    **dict.fromkeys(DATES, "date"),
    "valuation": "job estimated construction valuation",
    "street": "name",
}
_RARER = {"description": ("Purpose", "Scope"), "url": ("Source URL", "Permit Link")}


@lru_cache(maxsize=4096)
def _words(heading: str) -> frozenset[str]:
    words = map(str.lower, _WORD.findall(re.sub(r"['\u2019]s\b", "", heading)))
    return frozenset(_SAME_WORD.get(word, word) for word in words) - {"of", "the"}


def _sense(field: str, heading: str) -> frozenset[str]:
    return _words(heading).difference(_MAY_STAND_WITH.get(field, "").split())


def _says(field: str, heading: str) -> bool:
    needed = _NEEDS_ONE_OF.get(field)
    is_plain = not needed or not _words(heading).isdisjoint(needed.split())
    return is_plain and _sense(field, heading) in _SENSES[field]


_FIELD_OF = {label_key(heading): field for field, usual in COLUMNS.items() for heading in usual}
# "Date" alone is the day of opening, but "Permit Date" is as often the day of issue.
_SENSES = {
    field: {_sense(field, h) for h in usual + _RARER.get(field, ()) if h != "Date"} - {frozenset()}
    for field, usual in COLUMNS.items()
    if field != "number"
}


def is_usual(heading: str) -> bool:
    return label_key(heading) in _FIELD_OF


def usual_meanings(headings: list[str]) -> list[str]:
    """As `meanings`, with a usual heading in place of one that says the same in other words.

    That is only for a field which has no usual heading, and only if one column says it.
    """
    plain = meanings(headings)
    found = {_FIELD_OF.get(label_key(heading)) for heading in plain}
    if "address" in found:
        found.update(STREET)
    elif "street" in found:
        found.add("address")
    for field in [field for field in _SENSES if field not in found]:
        alike = [i for i, h in enumerate(plain) if not is_usual(h) and _says(field, h)]
        if len(alike) == 1:
            plain[alike[0]] = COLUMNS[field][0]
    return plain


def meanings(headings: list[str]) -> list[str]:
    """Without remarks in brackets, and with a mark on an address that is someone's own."""
    keys = set(map(label_key, headings))
    plain = [
        heading if label_key(without_note(heading)) in keys else without_note(heading)
        for heading in headings
    ]
    if "streettype" in keys:
        # After the type, a suffix is the NW of Oak St NW.
        plain = ["Post Direction" if label_key(h) == "streetsuffix" else h for h in plain]
    for run in list(_addresses_after_parties(plain)):
        rest = (heading for i, heading in enumerate(plain) if i not in run)
        has_place = any(_ANYONES_PLACE.fullmatch(label_key(plain[i])) for i in run)
        # A street alone is the site's, if no other column can be.
        if has_place or any(map(_may_be_site, rest)):
            for i in run:
                plain[i] = f"{plain[i]} {SOMEONES}"
    return plain


def _addresses_after_parties(headings: list[str]) -> Iterator[list[int]]:
    """Each run of address columns that do not say whose they are, after a column about someone."""
    follows_party = False
    for is_address, group in groupby(range(len(headings)), lambda i: _is_anyones(headings[i])):
        run = list(group)
        if (
            is_address
            and follows_party
            and not _begins_anew(headings[run[0] - 1], headings[run[0]])
        ):
            yield run
        for heading in (headings[i] for i in run):
            if not (follows_party and _REACHES_SOMEONE.search(heading)):
                follows_party = bool(_PARTY.search(heading))


def _begins_anew(before: str, heading: str) -> bool:
    """After "Owner Address", "City" and "Address 2" go on with it, and "Street" does not."""
    key = label_key(heading)
    return "addr" in before.lower() and bool(_ANYONES_STREET.fullmatch(key)) and key[-1] not in "23"


def _is_anyones(heading: str) -> bool:
    key = label_key(heading)
    return bool(_ANYONES_STREET.fullmatch(key) or _ANYONES_PLACE.fullmatch(key))


def _may_be_site(heading: str) -> bool:
    return bool(_MAY_BE_STREET.search(heading)) and not is_personal_label(heading)
