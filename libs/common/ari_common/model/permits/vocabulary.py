"""A permit's status and type in the words of BLDS 1.2, and tags for its work.

In each table the first rule that matches wins. A rule matches from the start of a word, in any
case. A status's rule must account for all its words, since any other may reverse it. What no rule
matches is None, never a guess.
"""

import re
from functools import lru_cache
from itertools import compress

# A status, its phrases, and the words that may stand with one and leave its meaning as it is.
_STATUSES = (
    ("Appeal", "appeal", "denied denial pending filed hearing review active"),
    (
        "Permit Cancelled",
        r"closed\W+(incomplete|(without|with no|w/o|no) (final|inspection))",
        "inspection inspections inactive",
    ),
    (
        "Fees/Payment",
        "fees? (due|owed)|payment|invoiced|ready (to|for) (issu|pick)|unpaid",
        "pending awaiting waiting approved up received",
    ),
    (
        "Inspection Phase",
        r"(pending|awaiting|ready for) (final|inspection|c\.?/?o\b)|tco\b"
        r"|temp(orary|\.)? (c\.?/?o\b|c ?of ?o|(certificate of )?occupancy)"
        r"|(occupancy|c\.?/?o\.?|c ?of ?o) (pending|in progress|requested)"
        r"|inspections?\W+pending",
        "issued active inspection inspections final",
    ),
    (
        "Application Accepted",
        "application accepted|(application|intake|screening|submittal|fees?) complete|incomplete"
        "|(not |un|pre-?|to be )issued|pre-?application",
        "approved submittal",
    ),
    # BLDS has no word for expired or denied. Like these, they ended with the work unfinished.
    (
        "Permit Cancelled",
        "expired|void|cancel|withdr[ae]w|denied|revoked|abandoned|super[sc]eded|dismissed"
        "|rejected|disapproved|terminated|lapsed|rescinded|plan (review|check) expired",
        "closed inactive final review check issued null duplicate entered error refund refunded"
        " no activity inactivity but",
    ),
    (
        "Permit Finaled with Conditions",
        r"(final|closed|complete)\w*\W+with condition",
        "closed inactive",
    ),
    (
        "In Review",
        r"review( closed)?|plan ?check|corrections?|resubmit|revisions?|routing|in process|hearing"
        r"|recommended|(out|returned) to applicant|(additional|more) info|not approved",
        "active open pending awaiting waiting ready final initial complete completed progress"
        " submitted received requested approved",
    ),
    (
        "Occupancy",
        r"occupancy|c\.?/?o\b|c of o|cofo",
        "issued closed inactive final finaled complete completed",
    ),
    (
        "Permit Finaled",
        r"final(l?ed|ized|\b(?! insp)| inspection (approved|passed|complete))|closed|completed?\b"
        r"|signed.?off|(c\.?/?c\.?|cofc|certificate) issued|certificate of (completion|compliance)"
        r"|finished|(?<=closed - )review complete",
        "inactive approved issued out work old archived",
    ),
    (
        "Inspection Phase",
        "inspection|under construction",
        "issued active open final phase progress",
    ),
    (
        "Permit Issued",
        "(re-?)?issued|permitted|permit printed|reinstated",
        "active open approved extended renewed revised revision revisions amendment pending full",
    ),
    (
        "Application Accepted",
        r"pending|awaiting|applied|submitted|received|accepted|fil(ed|ing)|intake|approved"
        r"|uploaded|new\b",
        "active open approval issuance info information submittal with conditions conditionally",
    ),
)
# These say nothing of how far a permit has come.
_NEUTRAL = """
    a and at by in is of on the has been all permit permits application app record case status
    certificate paid online applicant owner customer contractor staff city county building admin
    administrative administratively auto automatically system job project client
"""
# These tell of one step, or of one to come, and so of no end: Zoning Complete, Final Required.
_OF_A_STEP = """
    for to under required needed req d schedule scheduled plan plans document documents docs fee
    fees department board commission council planning zoning engineering fire health aca dab pc za
    technical sufficiency completeness prescreen first second routed process phase response reply
    as noted
"""
_ENDED = {"Permit Cancelled", "Occupancy", "Permit Finaled", "Permit Finaled with Conditions"}
# What follows one of these is a reason: Void - Wrong Type.
_REASON = re.compile(r" -|- |[(:,/\u2013\u2014]|(?<=ed)-|(?<=void)-| due to ", re.IGNORECASE)
# A reason that has one of these may undo the end, or tell of another.
_UNDOING = """
    active appeal awaiting complete correction exten finaled hold open pending progress reactivat
    reinstat reissu reopen renew requested resubmi review revis
"""
# These say only that it has not ended.
_LIVE = re.compile(r"(permit )?(active|open|in progress)", re.IGNORECASE)

_TYPES = (
    (None, r"violation|complaint|enforcement|licen[cs]e\b|registration|noise|right.of.way"),
    ("Demolition", r"demo(lition|lish|\b)|dem\b|wreck"),
    # A trade's own permit, whatever is being built.
    ("Electrical", r"^(?!.*(plumbing|mechanical)).*\belectrical"),
    ("Plumbing", r"^(?!.*(electrical|mechanical)).*\bplumbing"),
    ("Mechanical", r"^(?!.*(electrical|plumbing)).*\bmechanical"),
    ("Building", r"new (building|construction|dwelling)"),
    # What is put in, before where it goes or what drives it.
    ("Plumbing", "water heater"),
    ("Electrical", "solar|photovoltaic"),
    ("Fence", "fenc"),
    ("Pool/Spa", r"pool|spa\b|hot tub"),
    ("Roof", r"(re-?)?roof(?!top|.?mount)"),
    ("Grading", "grading|excavat|earthwork"),
    ("Electrical", r"elec(?!tion|tronic)|low voltage|generator"),
    ("Mechanical", r"mech|hvac|a/c\b|air condition|heating|furnace|boiler"),
    ("Plumbing", r"plumb|plmb|gas\b(?! station)|sewer|backflow"),
    (
        "Building",
        r"build|bldg?\b|construction|addition|alteration|remodel|renovat|tenant improvement"
        r"|dwelling|deck\b|shed\b|garage|structur|foundation|single.family|sfr\b"
        r"|(residential|commercial)\W+new$|new (residential|commercial)$",
    ),
)

# Any other word after "new" is the work itself, as in "new deck behind home".
_OF_A_HOME = (
    r"(\d[\d.]*[a-z]*|one|two|three|stor\w+|sty|level|single|multi|family|unit|bed\w*|bath\w*|sq|ft|sf"
    r"|custom|detached|attached|accessory|residential|manufactured|modular|mobile|wood|frame|block)"
)
# A tag's words, and then phrases that hold one of them and mean something else.
_TAGS = {
    "addition": (r"addition\b|addn\b", r"in addition|addition ?(/|or) ?alt\w*|alt\w* ?/ ?addition"),
    "adu": (r"d?adu\b|accessory dwelling", None),
    "bathroom": (r"bath(room)?s?\b", r"\d ?-?bath\w*"),
    "deck": (r"decks?\b", r"(roof|pool|metal|plywood|to) decks?"),
    "demolition": (r"demo(lition|lish|\b)|wreck|raze", None),
    "electrical": (r"electrical|elec\b|(re-?)?wiring|rewire|(service|panel) upgrade", None),
    "ev-charger": (r"ev charg|evse\b|(vehicle|car) charg", None),
    "fence": ("fenc", r"silt fenc\w*"),
    "generator": ("generator", None),
    "hvac": (
        r"hvac|a/c\b|air.condition|air handler|furnace|heat pump|mini.?split|condenser|ductwork"
        r"|ac (unit|change|replace)|split system|roof ?top unit|rtus?\b",
        r"heat pump water heater|pool heat pump",
    ),
    "kitchen": ("kitchen", None),
    "new-construction": (
        rf"new (construction|building|({_OF_A_HOME}[ ,-]+){{0,6}}"
        r"(dwelling|residence|home|sfr|sfd)\b)|nsfr",
        None,
    ),
    "plumbing": (r"plumb|re-?pip|sewer|backflow", None),
    "pool": (
        r"pools?\b|spa\b|hot tub",
        r"pool (table|hall)|(day|med|nail|car|around( \w+)?) (spa|pool)",
    ),
    "roofing": (
        r"(re-?)?roof|shingle",
        r"roof.?(top|mount\w*)|on (\w+ ){0,3}roof\w*|shingle siding",
    ),
    "sign": (r"sign(s|age)?\b", r"sign.?off"),
    "solar": (r"solar|photovoltaic|pv\b", r"solar (tube|screen|shade)s?"),
    "water-heater": (r"water heater|tankless", None),
    "windows-doors": (r"windows?\b|doors?\b", None),
}
_NOT_THE_WORK = re.compile(
    r"\b(no|not including|excluding|without)\s(?!\d)[^.;()]*"
    r"|(?<![^.;,()])[^.;,()]*\b(by others|(under|on|by) (a )?separate permit)"
)


def _rule(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_STATUS_RULES = [
    (
        word,
        _rule(rf"(?:{phrases})\w*"),
        frozenset(f"{others} {_NEUTRAL} {'' if word in _ENDED else _OF_A_STEP}".split()),
    )
    for word, phrases, others in _STATUSES
]
_UNDOES = _rule("|".join(_UNDOING.split()))
_TYPE_RULES = [(word, _rule(pattern)) for word, pattern in _TYPES]
_NUMBER = re.compile("[0-9]+")
_MAY_EXCLUDE = re.compile(r"no\s|not including|excluding|without|by others|separate permit")
# One pass finds them all: at each word where some tag begins, a group for each tag that does.
_TAG_WORDS = [re.sub(r"\((?!\?)", "(?:", words) for words, _ in _TAGS.values()]
_TAGS_HERE = re.compile(
    rf"\b(?={'|'.join(_TAG_WORDS)})" + "".join(f"(?=({words})|)" for words in _TAG_WORDS)
)
_EXCEPTIONS = {
    tag: (_rule(words), _rule(unless)) for tag, (words, unless) in _TAGS.items() if unless
}


@lru_cache(maxsize=1024)
def normal_status(status: str | None, *, issued: bool = False) -> str | None:
    if not status or _LIVE.fullmatch(status):
        return "Permit Issued" if issued else None
    for word, rule, others in _STATUS_RULES:
        rest, found = rule.subn(" ", status)
        if found and others.issuperset(re.findall(r"[^\W\d_]+", rest.lower())):
            return word
    # "Closed" may be for a reason that left the work undone, so it is not taken for Finaled.
    return "Permit Cancelled" if normal_status(_less_reason(status)) == "Permit Cancelled" else None


@lru_cache(maxsize=1024)
def is_open(status: str | None) -> bool:
    """A status that is not known to be an end may still change."""
    if status is None or normal_status(status) in _ENDED:
        return False
    return _less_reason(status) not in ("closed", "complete", "completed", "finaled")


def _less_reason(status: str) -> str:
    """Empty unless a reason follows it, and leaves it standing."""
    head, *reason = _REASON.split(status.lower(), maxsplit=1)
    return head.strip() if reason and not _UNDOES.search(reason[0]) else ""


@lru_cache(maxsize=1024)
def normal_type(type: str | None) -> str | None:
    """A permit for several trades, written with semicolons, is for a building."""
    found = {
        next((word for word, rule in _TYPE_RULES if rule.search(part)), None)
        for part in (type or "").split(";")
    } - {None}
    return "Building" if len(found) > 1 else next(iter(found), None)


def work_tags(type: str | None, description: str | None) -> list[str]:
    # No rule tells one number from another, and many descriptions differ in nothing else.
    return list(_tags(_NUMBER.sub("1", f"{type or ''}. {description or ''}".lower())))


@lru_cache(maxsize=16_384)
def _tags(text: str) -> tuple[str, ...]:
    if _MAY_EXCLUDE.search(text):
        text = _NOT_THE_WORK.sub(" ", text)
    found = {tag for groups in _TAGS_HERE.findall(text) for tag in compress(_TAGS, groups)}
    for tag in found & _EXCEPTIONS.keys():
        words, unless = _EXCEPTIONS[tag]
        rest, count = unless.subn(" ", text)
        if count and not words.search(rest):
            found.remove(tag)
    return tuple(sorted(found))
