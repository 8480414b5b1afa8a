"""The words that are names too. Mason, Rose, Brown and most others are simply in no list."""

SURNAMES = """
    bank beach bridges chip church court cross dia downs fair field gates glass gross hand hang hoa
    hood hung kit lake lien major marine noa oak park pine powers reno shields short small stone
    wall waters watts weeks wells west wood
"""
"""Many people are called so, and permits can hardly do without them."""

RARE_NAMES = """
    abate adu alley alt among an arch backer banner barn barrier base bath batten bay beam belt bin
    block board bolt bond booth bore box brace branch brick bridge bunker bury cable cage can canal
    cap cedar clear coat cool copper cord core cover crane deck deep den do dock door down drain
    drop drum dry east eave edge else ever fan fema fire flood floor foot fountain frame friend
    front fryer gable gal garden gas gate gauge glaze gravel grill ground guard gut handler hatch he
    head hence her high hook horn house iron island jacuzzi jet kitchen leach lead leak less light
    line link lock loft lot main marble mast master mat me more mount must my nail north pack pan
    parent patch peel per pier pile pin pipe place plank plant plate plumb pole pond pool porch post
    pound power rafter rail rain rainwater range ridge rock roll roof room sand screen seal server
    seven sewer shade she shed sheet shell shore shower side sill sink slate snow so solar south spa
    sprinkle st stack stair steel step still stock storey storm story street stringer stump such sys
    tab tank ti tie till timber ton too tower tree un us via water watt well were wind window wire
    wooden yard you
"""
"""Small words and words of the work, which a few people are called."""

PHRASES = """
    ada accessible, ada compliant, ada parking, ada ramp, ada restroom, ada upgrades, banquet hall,
    black aluminum, black chain, black iron, black vinyl, city hall, clay pipe, clay tile,
    cross connection, dining hall, drive lane, feet long, fire lane, foot long, ft long, glass wall,
    gray water, green building, green roof, grey water, ground rod, ground rods, hall bath,
    hall bathroom, hall closet, hardie board, hardie plank, hardie siding, it will, lane closure,
    long term, long x, max height, max high, max load, max occupancy, may be, may need, may not,
    may require, min depth, min height, owens corning, red tag, short term, stone wall,
    tesla charger, tesla powerwall, tesla solar, tesla wall, that will, there will, this will,
    town hall, van accessible, we will, west side, west wall, which will, white aluminum, white pvc,
    white vinyl, will also, will be, will connect, will consist, will do, will have, will include,
    will install, will match, will need, will not, will only, will provide, will remain,
    will remove, will replace, will require, will run, will serve, will take, will use, wood wall,
    work will
"""
"""In these, a name is only a word."""

ACCIDENTS = """
    ables batts billings borders bottoms burns chambers dias esses felts hooks mills olds recore
    refur rego repass settles shears shores stamps staples weathers
"""
"""Plurals and forms of verbs that happen to spell a name."""

AROUND_NAMES = frozenset(
    """
    mr mrs ms miss dr jr sr ii iii iv and or of the for to at in on by as et al etal ux aka dba
    owner owners homeowner builder applicant tenant agent contact self same trust trustee trustees
    tr trs revocable living family estate life yes no na none unknown tbd true false null not other
    phone home work mobile cell fax email mail primary business individual llc inc co corp ltd
    """.split()  # noqa: SIM905
)
"""Titles, roles and the like, which stand beside a name or in place of one."""
