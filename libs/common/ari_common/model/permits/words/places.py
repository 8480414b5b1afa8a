"""The words that show part of an address to be a street, a unit or a town."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


KINDS = _set("AVE BLVD BROADWAY CIR CT CV DR HWY LN LOOP PKWY PL RD ST TER TRL WAY")
"""As `standard_suffix` spells them. Other suffixes, such as Hill and Park, are often names."""

LEADING_KINDS = _set("avenida calle camino paseo rue via")

UNITS = _set("apt bldg blk block building floor lot rm room space spc ste suite tract unit")

OF_TOWNS = _set("""
    bay beach boca by cape city creek de del east el estates falls fort ft gardens grove harbor
    heights hills home house island la lake lakes las los mount mt new north of on palm pines port
    rancho rapids rio saint san santa shores south springs st the township twp valley village west
""")

STATES = _set("""
    ak al ar az ca co ct dc de fl ga gu hi ia id il in ks ky la ma md me mi mn mo ms mt nc nd ne nh
    nj nm nv ny oh ok or pa pr ri sc sd tn tx ut va vi vt wa wi wv wy
    alabama alaska arizona arkansas california carolina colorado connecticut dakota delaware florida
    georgia hampshire hawaii idaho illinois indiana iowa jersey kansas kentucky louisiana maine
    maryland massachusetts mexico michigan minnesota mississippi missouri montana nebraska nevada
    ohio oklahoma oregon pennsylvania tennessee texas utah vermont virginia washington wisconsin
    wyoming york
""")
"""A name of two words is here by its last."""

HALF_STATES = _set("new north rhode south west")
