"""The likeness of two names, for when one of them is known only by hashes.

A tombstone holds some forms of a name, and a newcomer seeks some forms of theirs. Two names that
`names.likeness` would link always meet in one. Where a form cannot tell, it errs to `SUSPECT`.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ari_common.model.names import PersonName
from ari_processor.linking.names import (
    SHORTEST_SURE_TYPO,
    SHORTEST_TYPO,
    Likeness,
    clipped,
    clippings,
    english_or_not,
    formal_initials,
    forms_of_typo,
    initials,
    is_known,
    later_names,
    letters_of,
    of_given_names,
    other_forms,
    outline,
    sound,
    surnames,
)

# A relative has their initial and surname, and so meets every form that is `ROUGH` too.
RELATIVE, ROUGH = "relative:", "rough:"

_PARTICLES = {"al", "da", "de", "del", "der", "di", "el", "la", "le", "mac", "mc", "van", "von"}


class Form(NamedTuple):
    """A name that seeks `sought` is this `alike` to one that holds it. Either may be empty."""

    held: str
    sought: str
    alike: Likeness


def held(name: PersonName) -> set[str]:
    return plain(name).union(form.held for form in (*_forms(name), *aliases(name)) if form.held)


def aliases(name: PersonName) -> Iterator[Form]:
    """Of the names that `may_go_by` takes for one."""
    given, surname = name.given[0], "".join(name.family)
    if kind := english_or_not(name):
        other = "romanised" if kind == "english" else "english"
        yield Form(f"{kind}:{surname}", f"{other}:{surname}", Likeness.SUSPECT)
    start = f"{given[:3]}* {surname[0]}"
    cut, whole = f"cut:{start}", f"whole:{start}"
    yield Form(*((cut, whole) if len(surname) == 1 else (whole, cut)), Likeness.SUSPECT)


def plain(name: PersonName) -> set[str]:
    """With no slip in it."""
    return {*_whole(name), *(f"{given} {part}" for given in name.given for part in _parts(name))}


def halves(name: PersonName) -> tuple[str, ...]:
    """Enough for a doubt, beside a contact. Tombstones from 0.2.0 have the last."""
    given, surname = name.given[0], "".join(name.family)
    start = f"{given[:3]}* {surname[0]}*"
    return f"{given} *", f"* {surname}", start, f"{given[0]} {name.family[-1]}"


@lru_cache(maxsize=1024)
def sought(name: PersonName) -> dict[str, Likeness]:
    # Thi Hoa is not Thi Lan, nor a junior his father, but no form can show that.
    most = Likeness.SUSPECT if name.generation or later_names(name) else Likeness.CLOSE
    best_last = sorted(_forms(name), key=lambda form: form.alike)
    forms = {form.sought: min(form.alike, most) for form in best_last if form.sought}
    if len(name.given[0]) > 1 and len(name.family[0]) > 1:
        forms |= dict.fromkeys(_whole(name), most if name.generation else Likeness.SAME)
    return forms


def _whole(name: PersonName) -> tuple[str, str]:
    """Tombstones from 0.2.0 have the first."""
    is_one_word = name.given == name.family and not name.middle
    words = (name.given[0], *name.middle, name.family[-1])[is_one_word:]
    return " ".join(words), f"letters:{''.join(name.words)}"


def _forms(name: PersonName) -> Iterator[Form]:
    yield from _in_any_order(name)
    if letters := letters_of(name):
        yield from (_both(f"{letters} {surname}", Likeness.FAINT) for surname in surnames(name))
    for given in (*name.given, *later_names(name)):
        for part in _parts(name):
            most = Likeness.SAME if part in surnames(name) else Likeness.SUSPECT
            for ours, theirs, alike in _of_given_name(given):
                yield Form(
                    ours and f"{ours} {part}", theirs and f"{theirs} {part}", min(alike, most)
                )
        yield from _of_surname(given, name)


def _of_given_name(given: str) -> Iterator[Form]:
    if len(given) == 1:
        yield Form(f"only:{given}", given, Likeness.LOOSE)
        return
    yield Form(given[0], f"only:{given[0]}", Likeness.LOOSE)
    yield from (Form(each, f"only:{each}", Likeness.FAINT) for each in formal_initials(given))
    yield _both(given, Likeness.SAME)
    yield _both(f"sound:{sound(given)}", Likeness.LOOSE)
    others = (other for other in other_forms(given) | forms_of_typo(given) if len(other) > 1)
    yield from (Form("", other, of_given_names(given, other)) for other in others)
    # A name that is known may be someone else's, and so may one with another last letter.
    guess, slip = (Likeness.SUSPECT,) * 2 if is_known(given) else (Likeness.FAINT, Likeness.LOOSE)
    yield _both(f"outline:{outline(given)}", guess)
    yield Form(f"short:{clipped(given)}", f"long:{clipped(given)}", guess)
    yield from (Form(f"long:{part}", f"short:{part}", guess) for part in clippings(given))
    for each in _slips(given[:-1], given[-1]):
        yield _both(f"slip:{each}", Likeness.SUSPECT if each == given[1:] else slip)
    yield from (_both(f"end:{each}", Likeness.SUSPECT) for each in (given, given[:-1]))
    yield from (Form(f"meant:{other}", "", guess) for other in forms_of_typo(given))
    yield Form("", f"meant:{given}", Likeness.SUSPECT)
    yield Form("", f"slip:{given[:-1]}", Likeness.SUSPECT)


def _of_surname(given: str, name: PersonName) -> Iterator[Form]:
    first = name.family[0]
    cut_short = f"{given} initial:{first[0]}"
    yield Form(cut_short, cut_short if len(first) == 1 else f"{given} {first[0]}", Likeness.FAINT)
    is_long = len("".join(name.family)) >= SHORTEST_SURE_TYPO
    rough = Likeness.FAINT if len(given) == 1 else Likeness.SUSPECT
    for surname in set(surnames(name)):
        slips = [f"slip:{each}" for each in _slips(surname)]
        typo = Likeness.LOOSE if is_long else Likeness.FAINT
        for slip in slips:
            yield _both(
                f"{given} {slip}", Likeness.SUSPECT if slip == f"slip:{surname[1:]}" else typo
            )
        for start in initials(given):
            forms = f"{RELATIVE}{start} {surname}", *(f"{ROUGH}{start} {slip}" for slip in slips)
            yield from (Form(form * (start == given[0]), form, rough) for form in forms)


def _in_any_order(name: PersonName) -> Iterator[Form]:
    """All the words of one name may be some of the other's."""
    words = sorted({word for word in name.words if len(word) > 1})
    if len(words) > 1 or name.is_one_word:
        yield _both(f"all:{words}", _of_part(words))
        yield Form("", f"some:{words}", _of_part(words))
    for size in range(1, min(len(words), 6)):
        parts = map(list, combinations(words[:6], size))
        yield from (Form(f"some:{part}", f"all:{part}", _of_part(part)) for part in parts)


def _of_part(words: list[str]) -> Likeness:
    return Likeness.FAINT if len(words) > 1 else Likeness.SUSPECT


def _both(form: str, alike: Likeness) -> Form:
    return Form(form, form, alike)


def _slips(word: str, end: str = "") -> set[str]:
    """Two words that are one typo apart share one of these, unless it is in the `end`."""
    shorter = (word[:n] + word[n + 1 :] + end for n in range(len(word)))
    return {word + end, *shorter} if len(word + end) >= SHORTEST_TYPO else {word + end}


def _parts(name: PersonName) -> set[str]:
    return {*surnames(name), name.family[-1], *({*name.middle, *name.family} - _PARTICLES)}
