"""The words that say little or nothing of who someone is, in lower case."""

AROUND_NAMES = frozenset(
    """
    mr mrs ms miss dr jr sr ii iii iv and or of the for to at in on by as et al etal ux aka dba
    owner owners homeowner builder applicant tenant agent contact self same trust trustee trustees
    tr trs revocable living family estate life yes no na none unknown tbd true false null not other
    phone home work mobile cell fax email mail primary business individual llc inc co corp ltd
    """.split()  # noqa: SIM905
)
"""Titles, roles and the like, which stand beside a name or in place of one."""

ALSO_NAMES = frozenset(
    """
    ac air alarm all an april art back ball bank banks bar barn barns base bath bay beach beam
    beams bell best big bill black block blue board bolt bond booth box branch brick bridge brown
    building bush cable call camp can cap carpenter case cedar center chambers chase chimney church
    city clay close coat cook court cover custom dam day de deck del do dock door doors down drain
    drive dry duct early east electric ev fence field fields final fine fire first flood floor
    forest frame free front ft gable garage garden gas gate gates general glass good grade grant
    gray green grey grill ground grove gutter gutters hall head heat heater heaters high hill hood
    house iron june key kitchen la lake land lane large le lead light lines link little lock long
    lot love low main major marble march mark mason master may meadow metal miller minor more new
    north oak office old one page panel park pass patio pier pine pipe plan plant plumb plumbing
    plus pond pool pools porch post power price pro pump pv rail ramp red reed ridge river rock
    roof roofing room rough sand school screen service sewer sf sharp shed shell shingle shingles
    shop short shower side siding sign single sink slab slate small so solar solid south spa spring
    square st stack stairs steel stone store storm story straight street strong summer tank temple
    tile tower tree trim up van vent wall walls water waters way weeks well wells west white will
    window wing winter wire wood woods works yard young
    """.split()  # noqa: SIM905
)
"""Names that are also words of the trade or of plain English."""

NEVER_NAMES = frozenset(
    """
    about above access accessory acting add addition additional affidavit after alter alteration
    alterations apartment approval approved are assisted attached basement bathroom be bedroom
    before behind build buildout carport change changeout comments commercial complete condo
    construct convert current damaged demo demolish demolition department dept detached detail
    details does doing driveway duplex during dwelling electrical entire equipment existing expand
    extend exterior finish fit fix foundation from generator has have his hvac improvement
    information inside inspection inspections inspector install installation installing interior
    into is it its level management manager manufactured marshal modular multi must name near need
    needs one only outside own per performing permit personal plans private project property
    proposed provide pulling questions raise rear rebuild relocate remodel remove renovate
    renovation rental repair repairs repipe replace replacement replacing requesting requests
    required reroof residence resident residential responsible retail revision rewire rooftop safety
    said scope see sensors serving sfd sfr shall site space storage structure stucco suite supplied
    supply that their this three throughout townhouse two under unit units update upfit upgrade
    utility vacant wants was when whole with within work would
    """.split()  # noqa: SIM905
)
"""Words that are common in descriptions of work, and that next to nobody is called."""
