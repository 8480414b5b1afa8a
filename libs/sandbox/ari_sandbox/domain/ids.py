"""Ids that say where their owner lives, so that nothing has to be remembered to find it.

A suburb's id is a hash of the place. An agency's is its suburb's with a digit added, and an
agent's is the agency's with a digit added. The first ten of each therefore fit in 32 bits, as
Domain's do, and the three kinds never overlap. From the eleventh on, the tens go in front.
"""

from hashlib import blake2b

MAX_CHILDREN = 1_000
SERIALS = 100_000

_FIRST_SUBURB = 2_200_000
_SUBURBS = 19_200_000
_FRONT = 10**10

# The first salt that gives every suburb of the national list a different id. The world's seed
# stays out of the hash so that this holds for every seed.
_SALT = 1045


def suburb_id(key: str) -> int:
    digest = blake2b(f"{_SALT}|{key}".encode(), digest_size=8).digest()
    return _FIRST_SUBURB + int.from_bytes(digest) % _SUBURBS


def child_id(parent: int, index: int) -> int:
    front, back = divmod(parent, _FRONT)
    tens, units = divmod(index, 10)
    return (front * 100 + tens) * _FRONT + back * 10 + units


def parent_id(child: int) -> int:
    front, back = divmod(child, _FRONT)
    return front // 100 * _FRONT + back // 10


def listing_id(advertiser: int, serial: int) -> int:
    return advertiser * SERIALS + serial
