"""Random edits, undos and redos, against a dictionary that does the same."""

import copy
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.models.gallery.edits import NewPerson
from tests.galleries import add, contents, knows_exactly_their_faces, made_up, sql

names = st.sampled_from("ABCD")
picks = st.integers(0, 20)
has_people = precondition(lambda self: self.model)


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.workspace = Workspace(Path(self.scratch.name))
        self.workspace.switch_engine("classic")
        self.model = {}  # a name's recordings, each a list of pictures
        self.past = []
        self.future = []

    def teardown(self):
        self.workspace.close()
        self.scratch.cleanup()

    @contextmanager
    def editing(self):
        self.past = [*self.past, copy.deepcopy(self.model)]
        self.future = []
        yield
        kept = {name: list(filter(None, recordings)) for name, recordings in self.model.items()}
        self.model = {name: recordings for name, recordings in kept.items() if recordings}

    def pick(self, number):
        name = sorted(self.model)[number % len(self.model)]
        return name, self.workspace.named(name).id

    def take_out(self, number, whole):
        """Some pictures of one recording, and their samples' ids."""
        name, person = self.pick(number)
        recording = self.model[name][number % len(self.model[name])]
        pictures = recording[: None if whole else 1]
        del recording[: len(pictures)]
        ids = {
            self.workspace.sample(s.id).jpeg: s.id for s in self.workspace.gallery.samples(person)
        }
        return pictures, [ids[each] for each in pictures]

    @rule(name=names, count=st.integers(1, 3))
    def enrol(self, name, count):
        with self.editing():
            add(self.workspace, name, take := made_up(0, count))
            self.model.setdefault(name, []).append([each.jpeg for each in take.samples])

    @has_people
    @rule(who=picks, new=names)
    def rename(self, who, new):
        name, person = self.pick(who)
        if new != name and new in self.model:
            with pytest.raises(StablefaceError):
                self.workspace.rename(person, new)
        else:
            with self.editing():
                self.workspace.rename(person, new)
                self.model[new] = self.model.pop(name)

    @has_people
    @rule(who=picks, into=picks)
    def merge(self, who, into):
        (name, person) = self.pick(who)
        (target, other) = self.pick(into)
        if name == target:
            with pytest.raises(StablefaceError):
                self.workspace.merge(person, other)
        else:
            with self.editing():
                self.workspace.merge(person, other)
                self.model[target] += self.model.pop(name)

    @has_people
    @rule(who=picks)
    def delete(self, who):
        name, person = self.pick(who)
        with self.editing():
            self.workspace.delete(person)
            del self.model[name]

    @has_people
    @rule(which=picks, whole=st.booleans())
    def remove(self, which, whole):
        with self.editing():
            self.workspace.remove_samples(self.take_out(which, whole)[1])

    @has_people
    @rule(which=picks, whole=st.booleans(), to=names)
    def move(self, which, whole, to):
        target = self.workspace.named(to).id if to in self.model else NewPerson(to)
        with self.editing():
            pictures, samples = self.take_out(which, whole)
            self.workspace.move_samples(samples, target)
            self.model.setdefault(to, []).append(pictures)

    @precondition(lambda self: self.past)
    @rule(steps=st.integers(1, 4), again=st.integers(0, 4))
    def undo_and_redo(self, steps, again):
        for _ in range(min(steps, len(self.past))):
            self.workspace.undo()
            self.future.append(self.model)
            self.model = self.past.pop()
        for _ in range(min(again, len(self.future))):
            self.workspace.redo()
            self.past.append(self.model)
            self.model = self.future.pop()

    @invariant()
    def the_gallery_is_the_model_and_nothing_derived_is_stale(self):
        workspace = self.workspace
        model = self.model
        assert contents(workspace) == {name: sorted(each) for name, each in model.items()}
        assert workspace.snapshot.names == sorted(model)
        counts = [(each.recordings, each.samples) for each in workspace.people]
        assert counts == [(len(model[name]), sum(map(len, model[name]))) for name in sorted(model)]
        assert all(knows_exactly_their_faces(workspace.derived(p.id)) for p in workspace.people)
        for tables in (["people", "summaries", "subnets"], ["samples", "pictures", "vectors"]):
            assert len({sql(workspace.home, f"SELECT COUNT(*) FROM {t}")[0] for t in tables}) == 1


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=5, stateful_step_count=20)
