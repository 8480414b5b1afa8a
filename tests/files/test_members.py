import re
import zipfile

import pytest

from ari_common.errors import AriError
from ari_sources.files import members as limits
from ari_sources.files.members import Wanted, members

XML = Wanted(re.compile(r"(?i).*\.xml"), ".xml file", max_bytes=20_000_000)


def zipped(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def contents(path):
    found = []
    for member in members(path, XML):
        with member.open() as file:
            found.append((member.name, file.read()))
    return found


def test_a_zip_is_read_in_order_of_name_without_its_litter(tmp_path):
    files = {"f-10.xml": "b", "__MACOSX/._f-9.xml": "", "f-9.XML": "a", "a.jpg": "", "z\\f.xml": ""}

    assert contents(zipped(tmp_path / "in.zip", files)) == [
        ("f-9.XML", b"a"),
        ("f-10.xml", b"b"),
        ("z/f.xml", b""),
    ]


def test_a_folder_is_read_with_its_folders_and_zips(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "f.xml").write_text("b")
    (tmp_path / "._f.xml").write_text("litter")
    zipped(tmp_path / "a.zip", {"f.xml": "a"})

    assert contents(tmp_path) == [("a.zip/f.xml", b"a"), ("b/f.xml", b"b")]


def test_a_lone_file_may_have_any_name(tmp_path):
    (tmp_path / "feed.txt").write_text("a")

    assert contents(tmp_path / "feed.txt") == [(None, b"a")]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.jpg": ""}, "holds no .xml file"),
        ({"a.zip": ""}, "holds another zip"),
        ({"a.xml": " " * 11_000_000}, "over 200 times its size"),
        ({f"{n}.xml": "" for n in range(4)}, "more than 3 files"),
    ],
)
def test_a_zip_is_refused_before_any_member_is_read(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 3)

    with pytest.raises(AriError, match=f"in.zip .*{cause}"):
        members(zipped(tmp_path / "in.zip", files), XML)


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "f.xml").open("wb") as file:
        file.truncate(21_000_000)

    with pytest.raises(AriError, match="more than 20 MB"):
        members(tmp_path, XML)


@pytest.mark.parametrize("damage", [lambda b: b[:-30], lambda b: b.replace(b"sound", b"wrong")])
def test_a_damaged_zip_is_named(tmp_path, damage):
    path = zipped(tmp_path / "in.zip", {"f.xml": "sound"}, zipfile.ZIP_STORED)
    path.write_bytes(damage(path.read_bytes()))

    with pytest.raises(AriError, match=r"in\.zip.*cut off, damaged"):
        contents(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AriError, match=r"Cannot read .*gone\.xml"):
        contents(tmp_path / "gone.xml")
