import stat

import numpy as np
import pytest

from stableface.core.errors import StablefaceError
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.names import checked_name
from stableface.models.gallery.schema import name_hint
from tests.galleries import add, made_up, sql, started
from tests.helpers import take_of


def rows(home, table):
    return sql(home, f"SELECT * FROM {table} ORDER BY id")


def stabilities(home):
    with started(home) as workspace:
        return workspace.snapshot.isnn.stability(take_of(0, start=9).faces)


def test_enrolling_leaves_the_sga_and_everyone_else_bit_for_bit(workspace, home, classic):
    add(workspace, "A", made_up(0))
    space = classic.spec.space.basis.tobytes()
    (subnet,) = rows(home, "subnets")
    add(workspace, "B", made_up(1))
    add(workspace, "B", made_up(1))
    assert subnet in rows(home, "subnets") and len(rows(home, "subnets")) == 2
    assert classic.spec.space.basis.tobytes() == space


@pytest.mark.parametrize("same", ["zoë", " Zoë ", "Zoe\u0308", "ZOË", "Zo\u200dë", "\u202eZoë"])
def test_names_that_read_alike_are_one_person(workspace, home, same):
    zoe = add(workspace, "Zoë", made_up(0))
    assert Gallery(home).find(same).id == workspace.find(same).id == zoe


def test_names_that_share_a_hint_are_two_people(workspace, home):
    hints = {}
    pair = next(
        (hints[name_hint(name)], name)
        for name in map("Name {}".format, range(70_000))
        if hints.setdefault(name_hint(name), name) != name
    )
    people = [add(workspace, name, made_up(face)) for face, name in enumerate(pair)]
    assert [Gallery(home).find(name).id for name in pair] == people != people[::-1]


@pytest.mark.parametrize("name", ["", "  ", "\u200b\u3164", "x" * 201, "a\nb", "\x1b[2J", "\udcff"])
def test_bad_names_are_refused(name):
    with pytest.raises(StablefaceError, match="name"):
        checked_name(name)


@pytest.mark.parametrize(
    "name", ["\u202aAda\u202c", "A\u200bda", "A\u200dda", "Ad\u00ada\ufeff", "Ada\U000e0041"]
)
def test_what_cannot_be_seen_is_taken_out_of_a_name(name):
    assert checked_name(name) == "Ada"


@pytest.mark.parametrize(
    "name",
    ["علی\u200cرضا", "ශ්\u200dරී", "അര്\u200dജുന്\u200d", "葛\U000e0100城", "Ada 👩\u200d🔬"],
    ids=["Persian", "Sinhala", "Malayalam", "Japanese", "emoji"],
)
def test_the_joiners_that_scripts_need_are_kept(name):
    assert checked_name(name) == name


@pytest.mark.parametrize(
    "damage",
    [
        ["UPDATE subnets SET data = x'00', template = x'00'", "UPDATE vectors SET data = 'text'"],
        ["UPDATE subnets SET template = 1", "UPDATE vectors SET data = zeroblob(length(data))"],
        ["UPDATE subnets SET recipe = 'old'", "UPDATE vectors SET recipe = 'old'"],
        ["DELETE FROM subnets", "DELETE FROM vectors"],
    ],
)
def test_derived_data_is_rebuilt_from_the_pictures(workspace, home, damage):
    add(workspace, "A", take_of(0))
    before = stabilities(home)
    vectors = rows(home, "vectors")
    for statement in damage:
        sql(home, statement)
    assert np.allclose(stabilities(home), before, atol=0.01)
    assert rows(home, "vectors") == vectors


def test_an_engine_switch_is_all_or_nothing(workspace, home, deep):
    add(workspace, "A", take_of(0))
    add(workspace, "B", take_of(1))
    before = rows(home, "vectors")

    def interrupt(what, done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.switch_engine("deep", interrupt)
    assert (Gallery(home).engine, rows(home, "vectors")) == ("classic", before)
    workspace.switch_engine("deep")
    assert sql(home, "SELECT recipe FROM subnets") == [(deep.spec.id,)] * 2


def test_a_portrait_is_the_chosen_sample_while_it_is_there(workspace):
    ada, ben = add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(1))
    first, chosen, last = (each.id for each in workspace.gallery.samples(ada))
    workspace.choose_portrait(ada, chosen)
    assert workspace.person(ada).portrait == chosen
    workspace.move_samples([chosen], ben, insisted=True)
    assert workspace.person(ada).portrait in (first, last)
    with pytest.raises(StablefaceError, match="somebody else's"):
        workspace.choose_portrait(ada, chosen)


def test_the_folder_and_file_are_private(tmp_path):
    (folder := tmp_path / "Zoë 张 100%?#").mkdir(0o755)
    (folder / "gallery.db").touch(0o644)
    gallery = Gallery(folder)
    gallery.store.open()
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (folder, gallery.store.path)]
    assert modes == [0o700, 0o600] and gallery.store.exists
