"""The words that are names too. Mason, Rose, Brown and most others are simply in no list."""

SURNAMES = """
    bank beach bond booth case chip church court cross dia fair field gates glass gross hand hang
    head hoa hood house hung key kit lake land law lien major marine means noa oak park pine post
    power reno rock short small stone story street wall watts way weeks west wood
"""
"""Many people are called so, and permits can hardly do without them."""

RARE_NAMES = """
    abate adu alley alt alter among an arch armor backer banister banner bar barn barrel barrier
    base basin bath batt batten bay beam belt bench bin blade block blow board bolt bore boring
    bottom box brace bracket branch brick bridge bump bunker burner bury cabin cable cage can canal
    cap cedar chain chamber channel chute clear coat collar cool copper cord core corner cottage
    counter cover crane cutting days deck deep den dish ditch do dock door down drain drop drum dry
    east eave edge else ever fan felt fema fire flame flood floor foot fountain frame friend front
    fryer gable gal garden gas gate gauge glaze grade grate gravel grill ground guard gut handler
    hanger hatch hazard he hence her high hook horn iron island jacuzzi jet kitchen ladder lamp lawn
    leach lead leak ledger less light line link lock locker loft lot lower main mantel marble mast
    master mat me mill more mount must my nail north pack palm pan parent patch peel per pier pile
    pillar pilot pin pipe place plank plant plate plum plumb po pole pond pool porch pound rack
    rafter rail rain rainwater range register ridge roll roof room sand screen seal server service
    seven sewer shack shade shake she shear shed sheet shell shield shim shore shower side sill sink
    six slate snow so solar south spa sprinkle st stack stair stall staple steel stem step stick
    still stock stoop storey storm stove stringer stump such surface swing sys tab tank ti tie till
    timber ton too topping tower tray treat tree truss un us via water waterfall watt weather well
    were wind window wire wooden yard you
"""
"""Small words and words of the work, which a few people are called."""

SUBJECTS = """
    adu alt deck dock door fan fire floor front gas gate grill kitchen light pool porch roof room
    service sewer shed shower side solar spa stove tank tree water well window
"""
"""Of those, the ones that permits are so often for that they need no word beside them."""

PLAIN_NAMES = """
    able amend angle arena back basket begin beverage billing blank body book border borrow brand
    broad burn cargo carrier carry cast center certain charter choice close coffee comfort common
    council count creek cure daily dance deed deem delay dent duty early fall fallen falling fast
    fell fine force forward free gain game gift given going grand grow hail hair hard held heritage
    hire holding host human junk kind lack large lay league lease leisure lesser lieu linen look
    loose low manner manual marshal mass matter mean milk minor miss mix monday money morning music
    northern number old pace pair pass peak pick plain plaza poor port press prior proper purchase
    quick reach read reading ready real reason rise rolling root round rule running said sale sample
    scale see seed self sell senior session settle severe shorter shoulder show sole southern speak
    speed staff stage stamp standard state straight stream stretch suit tennis town trace trail true
    vessel vital wait walk wash wear wedding weed weekly weight western wine
"""
"""Plain English words that the US Census shows people to be called."""

PHRASES = """
    ada access, ada accessible, ada bathroom, ada compliance, ada compliant, ada door,
    ada improvements, ada panel, ada panels, ada parking, ada ramp, ada restroom, ada sign,
    ada signage, ada signs, ada stall, ada stalls, ada upgrade, ada upgrades, at house,
    banquet hall, behind house, black aluminum, black chain, black iron, black vinyl, city hall,
    clay pipe, clay tile, cross connection, dining hall, drive lane, e side, egress wells,
    family house, feet long, fire lane, foot long, from house, ft long, glass wall, gray water,
    green building, green roof, grey water, ground rod, ground rods, hall bath, hall bathroom,
    hall closet, hardie board, hardie plank, hardie siding, her residence, in house, it will,
    land use, lane closure, long term, long x, main residence, max height, max high, max load,
    max occupancy, may be, may need, may not, may require, min depth, min height, monitoring wells,
    my residence, n side, of house, of way, on house, owens corning, per family, per residence,
    power pole, red tag, ridge beam, ridge board, ridge cap, rock wall, s side, short term,
    state law, stone wall, street side, tesla charger, tesla powerwall, tesla solar, tesla wall,
    that will, the house, the street, there will, this will, to house, town hall, van accessible,
    w side, we will, west side, west wall, which will, white aluminum, white pvc, white vinyl,
    whole house, will also, will be, will connect, will consist, will do, will have, will include,
    will install, will match, will need, will not, will only, will provide, will remain,
    will remove, will replace, will require, will run, will serve, will take, will use,
    window wells, wood wall, work will
"""
"""In these, a name is only a word."""

STOREYS = """
    1 story, 2 story, 3 story, 4 story, 5 story, 1st story, 2nd story, 3rd story, first story,
    four story, half story, multi story, one story, second story, single story, third story,
    three story, two story
"""
"""These are words of the work wherever they stand, as in "2 story residence"."""

GIVEN_NAMES = frozenset(("an", "bin", "chip", "do", "gal", "kit", "ridge"))
"""Listed words that make a whole name with one of the lists above, as in Kit Cable."""

PARTICLES = frozenset(("in", "no", "or", "to"))
"""Names too, but so common as words that they are taken for words wherever they read as one."""

HOUSEHOLDS = frozenset(("family", "household", "res", "residence", "trust"))
"""A surname comes before these."""

ACCIDENTS = """
    ables banks batts billings borders bottoms bridges burns chambers dias downs esses felts fields
    freed hooks learned masters mills olds parks powers recore refur rego repass sands sayed settles
    shears shields shores stamps staples styles waters weathers wells woods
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
