"""The words that a text may use, by where it may use them.

Denial, degree, comparison, change, cause and the future are in none of the sets that apply to a
statement. Add a word to the narrowest set that needs it.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Anywhere. They can say who works where, and what the directory holds, and little else.
NEUTRAL = _words("""
    . , ; : ( ) - \u2013 \u2014 's SELF AGENCY POSITION PLACE STATE POSTCODE RECORD VALUE a an the
    this that these those it its they them their he him his she her who whose which where there
    here we our and or but while whereas so although though also both plus respectively including
    include includes included as at by for from in of on to with within across among according
    however overall meanwhile is are was were be been being has have had having agent agency real
    estate residential property properties homes suburb suburbs area areas postcode state role
    position title name sale sales sold sell sells selling transactions price prices priced median
    published disclosed rentals rental leasing listing listings listed list lists lead joint
    directory page record records recorded figure figures number numbers count counts counted data
    information total totals period summary shows show shown showing gives given covers cover
    covering covered serves serve serving served works work working operates operate operating
    active activity handles handle handled handling holds hold reflects reflect appears appear
    advertises advertised comes come drawn calculated volume rests current currently present
    presently additionally furthermore servicing
""")
OF_A_KIND = {
    "agent": _words("salesperson"),
    "agency": _words("office team agents firm business"),
    "suburb": _words("agencies agents offices"),
}

# In the clause of any figure that is true.
WITH_ANY_FIGURE = _words("""
    home market now together altogether combined do does did can will find consider choose compare
    choice stand stands stood standing sits sat came making giving leaving involving involved
    credits credited attributed logs logged tracked captured identified noted knows known found
    reports reported made completed achieved comprise comprises comprising consists totalled
    totalling amounts accounts account accounted carries carry carried offers offered offering
    available advertising marketing marketed stock books portfolio side just only further
    additional other ones under out some compared alongside along against versus saw seen applies
    apply relates refers when based taken worked during sellers vendors owners homeowners
""")
# In the clause of a true figure of that kind.
WITH_FIGURE = {
    "sales": _words("closed transaction deal deals part participated"),
    "lead_sales": _words("led leads first named names naming acted acting took take primary"),
    "joint_sales": _words(
        "jointly shared colleague colleagues others after behind named names naming co second "
        "acted acting supported supporting assisted more agents first another remaining rest"
    ),
    "priced_sales": _words("public publicly publish disclose towards uses used using"),
    "unpriced_sales": _words("no not without undisclosed unpublished remaining rest"),
    "median_price": _words("typical typically middle midpoint result fetched"),
    "median_days_on_market": _words(
        "day days time typical typically middle campaign campaigns before after buyer took "
        "take takes taking spent spend spending ran stayed remained lasted length"
    ),
    "for_sale": _words("buyers"),
    "for_rent": _words("another rent lease tenants renters landlords"),
    "agent_count": _words("agents team people members employs between"),
    "agency_count": _words("agencies offices local"),
    "population": _words("population residents people live living"),
}

# In a clause that says the directory may have missed something.
COVERAGE = _words("""
    may might could can not necessarily well more than other others further additional some all
    every everything complete incomplete partial exhaustive full whole entire picture story higher
    greater larger true actual real miss missed missing omit understate unrecorded gone exist
    capture captured represent tell made making took place occurred happened actually too yet
    transaction elsewhere know knows known about
""")
# In a clause about the sales that have no price, if there are any.
UNPRICED = _words("""
    do does did not no only without undisclosed unpublished remaining rest other others some all
    every part applies apply excluded excludes exclude left out leaves towards uses
""")

# In a true statement that something is not known.
ABSENCE = _words("""
    no not cannot do does any yet further other about give report known held provided available
    unavailable unknown detail details bio biography statistics days time market population rent
""")

# In a sentence that addresses the reader.
READERS = _words("""
    owners homeowners sellers vendors buyers readers people anyone someone you your home
    prospective potential interested looking seeking wanting want wants thinking considering
    planning preparing choosing choose comparing compare weighing buy buying if when before local
    locally nearby
""")
_ASIDE = _words("""
    about how what whether than every all each more other others full complete whole fuller picture
    fee fees commission commissions service services quality approach marketing communication
    experience result results outcome outcomes performance performed satisfaction own particular
    individual specific type types size condition value worth fetch achieve achieved will would
    could might may should can do does fit suit suits suitable right needs you your home many much
    long time market made well agents days rent
""")
# In advice, and in a caveat about the figures.
ADVICE = _ASIDE | _words("""
    several some few reference references recent comparable similar like directly further detail
    details learn out up date latest decide deciding decision choice making appraisal campaign
    agencies offices office ask check confirm contact speak talk interview compare expect lead led
    yours care caution guide rough starting point them first
""")
CAVEAT = _ASIDE | _words("""
    client clients none no zero same entire story style reviews transaction actual true higher
    level future best better say tell measure predict guarantee necessarily alone only some place
    took happened occurred actually agencies offices person skill known captured missing seen
    tracked differ vary
""")
