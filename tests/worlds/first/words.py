"""What names are made of. The surnames, offices and places are invented."""


def _listed(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


# Each given name, and then its nicknames.
_GIVEN = _listed("""
    Aaron Azza, Alexander Alex Xander, Amanda Mandy, Amelia Millie, Andrew Andy Drew, Angus Gus,
    Anh, Anthony Tony, Arjun, Barry Baz Bazza, Benjamin Ben, Bianca, Bradley Brad, Bronwyn Bron,
    Brooke, Cameron Cam, Catherine Cathy Cate, Charles Charlie, Chloé, Christopher Chris, Claire,
    Craig, Daniel Dan Danny, Darren Daz Dazza, David Dave Davo, Deborah Deb Debbie, Dimitri,
    Edward Ed Ted, Elizabeth Liz Beth, Emma, Fatima, Fiona, Gary Gaz Gazza, Georgia Georgie,
    Gregory Greg, Hamish, Hannah, Harrison Harry, Ian, Isabella Bella Izzy, Jacqueline Jacqui,
    James Jim Jimmy, Jennifer Jen Jenny, Jessica Jess, John Johnno, Joseph Joe, Joshua Josh, Karen,
    Kevin Kev, Kimberley Kim, Kylie, Lachlan Lachie, Laura, Leila, Luke, Madeleine Maddie,
    Margaret Maggie, Mark, Matthew Matt, Mei, Melissa Mel, Michael Mick Mike, Michelle,
    Natalie Nat, Nicholas Nick, Olivia Liv, Omar, Patrick Pat Paddy, Paul, Peter Pete, Priya,
    Rebecca Bec Becky, Renée, Richard Rick Richie, Robert Rob Bob, Samuel Sam, Sarah, Scott,
    Sharon Shaz Shazza, Simon, Stephanie Steph, Steven Steve, Susan Sue, Thomas Tom, Timothy Tim,
    Victoria Vicky, Warren Wazza, Wei, William Will Bill, Zoë
""")
NICKNAMES = {name: rest for name, *rest in map(str.split, _GIVEN)}

SURNAME_STARTS = _listed("""
    Aber, Alder, Bram, Brindle, Cald, Corrow, Dun, Drace, Elling, Fenn, Farra, Garn, Glad, Hask,
    Holl, Inger, Jessa, Kettle, Kirk, Lath, Lox, Marl, Mundy, Nether, Orm, Pell, Pender, Quarr,
    Rudd, Rathe, Sedge, Stann, Thack, Tull, Umber, Vell, Wyn, Whit, Yarn, Zell
""")
SURNAME_ENDS = _listed(
    "ney, wick, by, ford, ham, ston, more, dale, combe, er, ini, akis, ovic, ard"
)
SHORT_SURNAMES = _listed("Vo, Ng, Luu, Zhai, Qin, Dao, Rao, Oh, Sethi, Kaya, Nuñel, Böhl")

OFFICE_WORDS = _listed("""
    Banksia, Bellbird, Bluegum, Boronia, Brolga, Coolabah, Currawong, Dunefield, Firetail,
    Ironbark, Jacaranda, Kurrajong, Lantern, Lorikeet, Lyrebird, Mallee, Numbat, Paperbark,
    Quandong, Rosella, Saltbush, Sandbar, Spinifex, Tallowood, Tidewater, Waratah, Wagtail, Yabby,
    Grevillea, Pardalote
""")
OFFICE_SECONDS = _listed("Lane, Ridge, Coast, Key, Gate, & Finch, & Stone")
OFFICE_ENDS = _listed("Realty, Realty, Real Estate, Real Estate, Property, Estate Agents")
FRANCHISES = _listed("Redgate & Holm, Southmark, Keystone Nine Real Estate, PJ Corvane")

SUBURB_STARTS = _listed("Wirra, Coola, Narra, Bunda, Yarra, Tarra, Milla, Kurra, Gunna, Booro")
SUBURB_ENDS = _listed("bindle, dell, wick, lea Heights, vane, more Park, glen, tine Bay")

STREETS = _listed("""
    Acorn, Anvil, Beacon, Bracken, Chandler, Cobble, Dray, Ember, Fathom, Flint, Gable, Halyard,
    Inlet, Juniper, Kiln, Larder, Mallet, Nettle, Orchard, Plover, Quince, Rudder, Sorrel, Tannery,
    Upland, Vellum, Wicker, Yarrow, Old Mill, O'Dray, Mount Sorrel, Mount Ember, Saint Aldric,
    Saint Brede
""")
STREET_TYPES = {
    "Street": ["St", "St."],
    "Road": ["Rd"],
    "Avenue": ["Ave", "Av"],
    "Parade": ["Pde"],
    "Crescent": ["Cres", "Cr"],
    "Drive": ["Dr"],
    "Place": ["Pl"],
}
