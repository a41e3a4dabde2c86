import unicodedata

import pytest

from stableface.app.sources.people_folder import people_in
from stableface.core.errors import StablefaceError
from tests.helpers import generated, save


@pytest.fixture
def folder_of(tmp_path):
    photo = save(tmp_path / "photo.jpg", generated()[:16, :16]).read_bytes()

    def make(*files):
        for file in files:
            (tmp_path / "people" / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "people" / file).write_bytes(photo if "jp" in file.lower() else b"{}")
        return tmp_path / "people"

    return make


def counts(folder):
    return {name: len(paths) for name, paths in people_in(folder).people.items()}


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("Zoë Müller.jpg", "Zoë Müller"),
        (unicodedata.normalize("NFD", "Zoë Müller.jpg"), "Zoë Müller"),
        ("Andy_Moss_1.JPG", "Andy Moss"),
        ("Andy_Moss_0001.jpeg", "Andy Moss"),
        ("Li Na (2).jpg", "Li Na"),
        ("Li Na - Copy (3).jpg", "Li Na"),
        ("Li Na 2026-05-04.jpg", "Li Na"),
        ("Li Na.jpg.jpg", "Li Na"),
        ("Anne-Marie O'Neil-2.jpg", "Anne-Marie O'Neil"),
        ("Dr. J. R. Moss.jpg", "Dr. J. R. Moss"),
        ("张伟_2.jpg", "张伟"),
        ("محمد.jpg", "محمد"),
        ("R2D2.jpg", "R2D2"),
    ],
)
def test_a_file_is_named_without_its_numbering(folder_of, file, name):
    assert counts(folder_of(file)) == {name: 1}


@pytest.mark.parametrize(
    "stem",
    [
        "IMG_2041",
        "IMG_E2041",
        "DSC01234",
        "DSCN0001",
        "P1010001",
        "PXL_20260504_101112345.PORTRAIT",
        "IMG-20260504-WA0001",
        "WhatsApp Image 2026-05-04 at 10.11.12",
        "Screenshot 2026-05-04 at 10.11.12",
        "20260504_101112",
        "3f2a9c1e-77b0-4c55-9d1e-0a1b2c3d4e5f",
        "image (3)",
        "photo2",
        "7",
    ],
)
def test_a_camera_names_nobody(folder_of, stem):
    found = people_in(folder_of("Ada.jpg", f"{stem}.jpg"))
    assert list(found.people) == ["Ada"] and [each.stem for each in found.nameless] == [stem]


def test_files_and_a_sub_folder_of_one_name_are_one_person(folder_of):
    files = "Andy Moss/IMG_1.jpg", "andy_moss_2.jpg", "obama.jpg", "obama2.jpg", "Room 12/a.jpg"
    folder = folder_of(*files, "notes.txt", "Ada.json", ".DS_Store", "._Ada.jpg")
    assert counts(folder) == {"Andy Moss": 2, "Room 12": 1, "obama": 2}
    assert not people_in(folder).nameless


@pytest.mark.parametrize(
    ("file", "cause"), [("IMG_2041.jpg", "IMG_2041.jpg is nobody's name"), ("a.txt", "has nobody")]
)
def test_a_folder_with_nobody_says_why(folder_of, file, cause):
    with pytest.raises(StablefaceError, match=cause):
        people_in(folder_of(file))


def test_sub_folders_that_differ_only_in_case_are_one_person(folder_of):
    assert list(counts(folder_of("Ada/1.jpg", "ADA/1.jpg")).values()) == [2]
