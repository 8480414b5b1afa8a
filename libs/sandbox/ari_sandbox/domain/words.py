"""The vocabulary of the invented world."""

import re


def _list(text: str) -> tuple[str, ...]:
    return tuple(" ".join(item.split()) for item in text.split(","))


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))


FIRST_NAMES = _list("""
    Aisha, Alex, Amelia, Andrew, Angus, Anh, Arjun, Ben, Bianca, Bronwyn, Callum, Carla, Chloe,
    Con, Craig, Daniel, Deepa, Dimitri, Eleni, Ella, Emma, Fatima, Fiona, Georgia, Grace, Hamish,
    Hannah, Harry, Hugo, Imogen, Isla, Jack, James, Jasmine, Jin, John, José, Karen, Kate, Kylie,
    Lachlan, Layla, Leo, Liam, Lucy, Marco, Mary-Anne, Matilda, Mei, Michael, Minh, Nadia, Nick,
    Noah, Olivia, Omar, Peter, Priya, Rachel, Raj, Renée, Rohan, Ruby, Sam, Sarah, Shane, Sienna,
    Sophie, Tess, Tom, Vanessa, Wei, Will, Yusuf, Zoë""")
LAST_NAMES = _list("""
    Abbott, Ahmed, Anderson, Bailey, Bennett, Bianchi, Brennan, Brown, Campbell, Carter, Chen,
    Clarke, Costa, D'Angelo, Davies, De Silva, Doyle, Edwards, Evans, Farrugia, Fitzgerald, Fraser,
    Georgiou, Gill, Graham, Haddad, Harris, Hayes, Huang, Hughes, Ivanov, Jensen, Jones, Kaur,
    Kelly, Khoury, Kim, Kowalski, Lam, Lee, Lloyd-Price, MacLeod, Marino, Martin, McKenzie, Mehta,
    Mitchell, Morgan, Müller, Murphy, Nair, Nguyen, Novak, O'Brien, O'Connor, Papadopoulos, Park,
    Patel, Pham, Quinn, Reid, Robinson, Rossi, Russo, Ryan, Santos, Sharma, Singh, Smith, Stewart,
    Sullivan, Tan, Taylor, Thompson, Tran, van der Berg, Walker, Wang, White, Wilson, Wong, Zhang
""")
OTHER_SCRIPTS = (("秀英", "王"), ("민준", "김"), ("Ελένη", "Παππά"), ("ليلى", "حداد"))
SECOND_NAMES = _list("Jimmy, Coco, Sunny, Vivi, Bill, Kit")
POSITIONS = _list("""
    Sales Agent, Sales Consultant, Senior Sales Executive, Sales Associate, Auctioneer,
    Licensed Estate Agent, Property Manager, Leasing Consultant""")

BRANDS = _list("""
    Ray White, LJ Hooker, McGrath, Belle Property, Barry Plant, Harcourts, Raine & Horne,
    Richardson & Wrench, Century 21, First National, Professionals""")
EMBLEMS = _list("""
    Banksia, Bellbird, Bluegum, Boronia, Brolga, Coolabah, Currawong, Driftwood, Fernleaf,
    Grevillea, Hakea, Headland, Ironbark, Jacaranda, Karri, Kestrel, Kurrajong, Lantern, Lyrebird,
    Mallee, Melaleuca, Northlight, Paperbark, Quandong, Redgum, Rosella, Saltbush, Sandpiper,
    Sheoak, Silvereye, Spinifex, Tallowwood, Tidewater, Verandah, Waratah, Wintergreen""")
TRADES = _list("""
    Realty, Real Estate, Property, Property Group, Estate Agents, Residential, & Co,
    Property Partners""")
COLOURS = _list("#01325A, #0B6E4F, #1e0f14, #7A1F2B, #FFD200, #000000, #C8102E")

STREET_TYPES = _list("Street, Road, Avenue, Parade, Crescent, Lane")
HEADLINES = _list("""
    Light-filled and close to everything, Room for the whole family, A quiet corner of your own,
    Renovated and ready, First time offered in decades, Easy living near the shops""")

BIO_OPENINGS = (
    "{name} has worked in {suburb} real estate for {years} years.",
    "{name} grew up near {suburb} and came to property {years} years ago.",
    "After {years} years in the trade, {name} knows {suburb} street by street.",
)
BIO_ENDINGS = (
    "Clients value straight answers and calls returned the same day.",
    "Family homes & first purchases are a particular interest.",
    "Weekends are for auctions, junior sport and the garden.",
    "A background in finance helps when negotiations get close.",
)
AGENCY_OPENINGS = (
    "{name} has served {suburb} for {years} years.",
    "For {years} years, {name} has sold and managed homes around {suburb}.",
)
AGENCY_ENDINGS = (
    "The office handles sales, auctions & property management.",
    "It is locally owned, and most of its work comes by referral.",
    "Drop in for an appraisal or a chat about the market.",
)

# The ACMA keeps these mobile numbers, and landlines that start 5550 or 7010, for fiction.
MOBILES = _list("""
    0491 570 006, 0491 570 110, 0491 570 156, 0491 570 157, 0491 570 158, 0491 570 159,
    0491 570 313, 0491 570 737, 0491 571 266, 0491 571 491, 0491 571 804, 0491 572 549""")
LANDLINE_PREFIXES = ("5550", "7010")
