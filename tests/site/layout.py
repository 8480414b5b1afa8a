"""Checks a page's text on small phones, in fonts that are made here and so are the same anywhere.

The site uses each visitor's own fonts. Only their widths matter, so every glyph is a box.
"""

from base64 import b64encode
from functools import cache
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

SCREENS = (360, 340, 320)
SCALES = {"as narrow as Times": 0.8, "like Arial": 0.89, "like DejaVu": 1, "wider than any": 1.1}

# In thousandths of an em, as in DejaVu Sans. The first that has a character gives its width.
_WIDTHS = {" .,:;'·ijlIJ": 310, "frt()/-!": 390, "mwMW%@": 940, f"{ascii_uppercase}&": 700}
_USUAL_WIDTH = 620
_WEIGHTS = {"400": 1, "700": 1.12}
_CHARACTERS = range(0x20, 0x3000)
_GLITCHES = Path(__file__).with_name("glitches.js").read_text()
_USE_FONTS = """async (faces) => {
  document.fonts.clear();
  for (const [weight, data] of faces) {
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt());
    document.fonts.add(await new FontFace("Boxes", bytes, { weight }).load());
  }
  const { style } = document.documentElement;
  for (const name of ["--sans", "--serif"]) style.setProperty(name, "Boxes");
}"""


async def glitches(tab):
    """Each with its font and its screen's width."""
    found = []
    for font, scale in SCALES.items():
        await tab.evaluate(_USE_FONTS, [[name, _font(scale * by)] for name, by in _WEIGHTS.items()])
        for width in SCREENS:
            await tab.set_viewport_size({"width": width, "height": 700})
            found += [(font, width, glitch) for glitch in await tab.evaluate(_GLITCHES)]
    return found


def _width_of(character):
    return next((width for some, width in _WIDTHS.items() if character in some), _USUAL_WIDTH)


@cache
def _font(scale):
    glyphs = {".notdef": _USUAL_WIDTH} | {f"w{w}": w for w in (*_WIDTHS.values(), _USUAL_WIDTH)}
    pen, font, file = TTGlyphPen(None), FontBuilder(1000), BytesIO()
    pen.moveTo((0, 0))
    for corner in (0, 500), (200, 500), (200, 0):
        pen.lineTo(corner)
    pen.closePath()
    font.setupGlyphOrder([*glyphs])
    font.setupCharacterMap({code: f"w{_width_of(chr(code))}" for code in _CHARACTERS})
    font.setupGlyf(dict.fromkeys(glyphs, pen.glyph()))
    font.setupHorizontalMetrics({name: (round(w * scale), 0) for name, w in glyphs.items()})
    font.setupHorizontalHeader(ascent=930, descent=-240)
    font.setupNameTable({"familyName": "Boxes", "styleName": "Regular"})
    font.setupOS2(usWinAscent=930, usWinDescent=240)
    font.setupPost()
    font.save(file)
    return b64encode(file.getvalue()).decode()
