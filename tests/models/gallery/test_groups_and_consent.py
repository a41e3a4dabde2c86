from dataclasses import replace

import pytest

from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.enrollment.draft import Draft
from stableface.models.gallery.groups import all_groups, memberships_of
from tests.galleries import add, made_up, sql
from tests.helpers import AWKWARD_NAMES

LONG_AGO = "2020-01-02T03:04:05+00:00"


@pytest.fixture
def pair(workspace):
    return add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(1))


def details(workspace):
    return {each.name: (each.groups, each.consented) for each in workspace.people}


def test_a_change_of_groups_is_one_edit_that_others_see(workspace, other, pair):
    workspace.regroup(pair, ["Choir", "Family"])
    workspace.regroup(pair[:1], ["Band"], ["choir"])
    other.refresh()
    assert [each.groups for each in other.people] == [("Band", "Family"), ("Choir", "Family")]
    workspace.undo()
    assert [each.groups for each in workspace.people] == [("Choir", "Family")] * 2
    workspace.undo()
    assert all_groups(workspace.people) == []


def test_a_bad_name_changes_no_group(workspace, pair):
    with pytest.raises(StablefaceError, match="Give the group a name"):
        workspace.regroup(pair, ["Choir", " "])
    assert all_groups(workspace.people) == []


def test_consent_keeps_its_first_date(workspace, home, pair):
    more = Draft(workspace.engine, "Ada", pair[0], [made_up(0)], consented=True)
    assert workspace.named("Ada").consented is None
    workspace.save(more)
    assert workspace.named("Ada").consented
    workspace.undo()
    assert workspace.named("Ada").consented is None
    sql(home, "UPDATE people SET consented = ?", LONG_AGO)
    workspace.save(replace(more, takes=[made_up(0)]))
    assert workspace.named("Ada").consented == LONG_AGO


def test_a_merge_hands_both_over_and_undo_hands_them_back(workspace, pair):
    ada, ben = pair
    workspace.regroup([ada], ["Choir", "Family"])
    workspace.regroup([ben], ["Family"])
    workspace.record_consent(ada)
    before = details(workspace)
    workspace.merge(ada, ben, insisted=True)
    assert details(workspace) == {"Ben": before["Ada"]}
    workspace.undo()
    assert details(workspace) == before


def test_an_export_carries_both_with_their_dates(workspace, home, pair, tmp_path):
    workspace.regroup(pair[:1], AWKWARD_NAMES)
    workspace.record_consent(pair[1])
    sql(home, "UPDATE memberships SET joined = ?", LONG_AGO)
    workspace.export(tmp_path / "all.zip")
    with Workspace(tmp_path / "new") as new:
        for _ in range(2):
            new.import_file(tmp_path / "all.zip")
        assert details(new) == details(workspace)
        held = memberships_of(new.gallery, pair[0])
        assert {(each.group, each.joined) for each in held} == {
            (g, LONG_AGO) for g in AWKWARD_NAMES
        }
