"""Random edits and undos, against a dictionary that does the same."""

import copy
import itertools
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from core.errors import StablefaceError
from models.engines.recipes import shipped_recipe
from models.faces.samples import Sample, Take
from models.gallery.gallery import Gallery
from models.gallery.packing import unpack_subnet
from tests.helpers import contents, take_of

names, picks = st.sampled_from("ABCD"), st.integers(0, 20)
has_people = precondition(lambda self: self.model)


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.gallery, self.recipe = Gallery(Path(self.scratch.name)), shipped_recipe("classic")
        self.model = {}  # a name's recordings, each a list of pictures
        self.history, self.serial = [], itertools.count()

    def teardown(self):
        self.gallery.store.close()
        self.scratch.cleanup()

    def did(self, change):
        self.history.append((change, copy.deepcopy(self.model)))

    def pick(self, number):
        name = sorted(self.model)[number % len(self.model)]
        return name, self.gallery.named(name).id

    def pick_recording(self, number):
        name, person = self.pick(number)
        recording = self.model[name][number % len(self.model[name])]
        stored = self.gallery.samples(person)
        first = next(each for each in stored if self.gallery.sample(each.id).jpeg == recording[0])
        return name, recording, first

    def tidy(self):
        kept = {
            name: [each for each in recordings if each] for name, recordings in self.model.items()
        }
        self.model = {name: recordings for name, recordings in kept.items() if recordings}

    @rule(name=names, count=st.integers(1, 3))
    def enrol(self, name, count):
        real, jpegs = take_of(0), [b"%d" % next(self.serial) for _ in range(count)]
        samples = [Sample(jpeg, real.samples[0].face, None, 1) for jpeg in jpegs]
        take = Take("clip", samples, real.vectors[:count])
        subnet = self.recipe.learner().finish(take.faces, 1)
        self.did(self.gallery.add(name, [take], self.recipe, subnet))
        self.model.setdefault(name, []).append(jpegs)

    @has_people
    @rule(who=picks, new=names)
    def rename(self, who, new):
        name, person = self.pick(who)
        if new != name and new in self.model:
            with pytest.raises(StablefaceError):
                self.gallery.rename(person, new)
        else:
            self.did(self.gallery.rename(person, new))
            self.model[new] = self.model.pop(name)

    @has_people
    @rule(who=picks, into=picks)
    def merge(self, who, into):
        (name, person), (target, other) = self.pick(who), self.pick(into)
        if name == target:
            with pytest.raises(StablefaceError):
                self.gallery.merge(person, other)
        else:
            self.did(self.gallery.merge(person, other))
            self.model[target] += self.model.pop(name)

    @has_people
    @rule(who=picks)
    def delete(self, who):
        name, person = self.pick(who)
        self.did(self.gallery.delete(person))
        del self.model[name]

    @has_people
    @rule(which=picks, whole=st.booleans())
    def remove(self, which, whole):
        _, recording, first = self.pick_recording(which)
        if whole:
            self.did(self.gallery.remove_recording(first.recording))
        else:
            self.did(self.gallery.remove_samples([first.id]))
        del recording[: None if whole else 1]
        self.tidy()

    @has_people
    @rule(which=picks, to=picks)
    def move(self, which, to):
        (name, recording, first), (target, person) = self.pick_recording(which), self.pick(to)
        self.did(self.gallery.move_recording(first.recording, person))
        self.model[name].remove(recording)
        self.model[target].append(recording)
        self.tidy()

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        change, self.model = self.history.pop()
        self.gallery.undo(change)

    @invariant()
    def the_gallery_is_the_model_and_no_subnet_is_stale(self):
        assert contents(self.gallery) == {name: sorted(each) for name, each in self.model.items()}
        with self.gallery.store.reading() as db:
            assert db.table("people").count == len(self.model)
            assert db.table("vectors").count == db.table("pictures").count
            for person, blob in db.execute("SELECT id, data FROM subnets").fetchall():
                learned = unpack_subnet(blob, self.recipe).subnet.count
                assert learned == self.gallery.person(person).samples


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=20, stateful_step_count=25)
