AGENTS = [
    "Name,Agency,Mobile,Email,Suburb,State,Postcode",
    "Zebedee Quillon,Wattle Realty,0491 570 006,zq@example.com,Bondi,NSW,2026",
    "Mara Lindqvist,Wattle Realty,0491 570 156,ml@example.com,Bondi,NSW,2026",
    "Omar Tavita,Banksia Homes,0491 570 157,ot@example.com,Manly,NSW,2095",
]
PARTNER_AGENTS = [
    "Name,Agency,Mobile,Position,Suburb,State",
    "Zeb Quillon,Wattle Realty Pty Ltd,+61491570006,Director,Bondi,NSW",
    "Mara Lindqvist,Wattle Realty Pty Ltd,0491 570 110,,Bondi,NSW",
]
SALES = [
    "Address,Suburb,State,Postcode,Date,Price,Result,Agency,Agent",
    "1 Elm St,Bondi,NSW,2026,01/02/2030,1000000,Sold,Wattle Realty,Zebedee Quillon",
    "2 Elm St,Bondi,NSW,2026,02/02/2030,2000000,Sold,Wattle Realty,Zebedee Quillon",
    "3 Elm St,Bondi,NSW,2026,03/02/2030,4000000,Sold,Wattle Realty,Mara Lindqvist",
    "4 Elm St,Manly,NSW,2095,04/02/2030,900000,Sold,Banksia Homes,Omar Tavita",
    "5 Elm St,Manly,NSW,2095,05/02/2030,950000,Passed in,Banksia Homes,Omar Tavita",
]


def id_of(rig, section, name):
    [id] = (entry["id"] for entry in rig.read(section) if entry["name"] == name)
    return id


def page_of(rig, section, name):
    return rig.page(section, id_of(rig, section, name))


def names(rig, section):
    return sorted(entry["name"] for entry in rig.read(section))


def pages(rig):
    """The export, apart from its manifest, which names the log and its position."""
    return {name: data for name, data in rig.files().items() if name != "manifest.json"}
