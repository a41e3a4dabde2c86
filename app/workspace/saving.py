"""Putting faces under a name. The one-person check runs under the write lock, against the gallery
as it is then, so that two racing enrolments can't share a name."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from stableface.core.arrays import Floats
from stableface.core.errors import StablefaceError
from stableface.core.iss.subnet import Subnet
from stableface.core.progress import Progress, counted, ignore
from stableface.core.words import plural
from stableface.enrollment.draft import Draft
from stableface.enrollment.one_person import DifferentPeople, may_join
from stableface.models.engines.engine import Engine
from stableface.models.gallery import derived
from stableface.models.gallery.change import Change
from stableface.models.gallery.edits import add_consent, add_person, add_recording, add_sample
from stableface.models.gallery.gallery import Gallery, Person, timestamp
from stableface.models.gallery.names import checked_name
from stableface.models.inbox.cards import give_card

TOLD_ONE_BY_ONE = 3  # people


@dataclass(frozen=True)
class _Trained:
    draft: Draft
    known: Mapping[int, Floats]  # the vectors of the samples that the person had
    subnet: Subnet


def save_drafts(
    gallery: Gallery, engine: Engine, drafts: Sequence[Draft], progress: Progress = ignore
) -> Change:
    """All or none. The slow part comes before the lock."""
    trained = [
        _train(gallery, each.under(engine)) for each in counted(drafts, "Learning", progress)
    ]
    with gallery.changing() as change:
        gallery.settle_engine(engine.name)  # if the data folder has been erased meanwhile
        sentences = [_save(gallery, change, each) for each in counted(trained, "Saving", progress)]
        samples = plural(sum(len(each.samples) for each in drafts), "sample")
        in_all = f"Saved {len(drafts)} people, with {samples}."
        change.sentence = " ".join(sentences) if len(drafts) <= TOLD_ONE_BY_ONE else in_all
    return change


def require_same_person(
    gallery: Gallery, engine: Engine, samples: Collection[int], source: str, to: str
) -> None:
    """Raises DifferentPeople unless those samples are confirmed to show `to`."""
    with gallery.store.reading() as db:
        name = gallery.person(to).name
        staying = set(derived.samples_of(db, to)).difference(samples)
    known, offered = (
        derived.stacked(derived.vectors_of(gallery, engine, sorted(each)), engine.spec)
        for each in (staying, samples)
    )
    if not may_join(known, offered, engine.spec):
        raise DifferentPeople(source, name)


def _target(gallery: Gallery, draft: Draft) -> Person | None:
    return gallery.person(draft.person) if draft.person else gallery.find(checked_name(draft.name))


def _train(gallery: Gallery, draft: Draft) -> _Trained:
    if not len(draft.faces):
        raise StablefaceError("There is no clear picture of that face yet. Try again.")
    person = _target(gallery, draft)
    known = derived.derive(gallery, draft.engine, person.id).vectors if person else {}
    return _Trained(draft, known, draft.subnet(derived.stacked(known, draft.engine.spec)))


def _save(gallery: Gallery, change: Change, trained: _Trained) -> str:
    draft = trained.draft
    known = trained.known
    spec = trained.draft.engine.spec
    person = _target(gallery, draft)
    had = derived.samples_of(change.db, person.id) if person else []
    is_fresh = known.keys() == set(had)
    if not is_fresh:
        known = derived.vectors_of(gallery, draft.engine, had)
    name = person.name if person else checked_name(draft.name)
    draft.check(name, derived.stacked(known, spec))

    target = person.id if person else add_person(change, name)
    if draft.consented:
        add_consent(change, target, timestamp())
    for take in draft.takes:
        if take.samples:
            recording = add_recording(change, target, take.source)
            numbers = [add_sample(change, recording, sample) for sample in take.samples]
            derived.keep_vectors(change.db, spec, dict(zip(numbers, take.vectors, strict=True)))
    if is_fresh:  # or else it is trained afresh
        derived.keep_subnet(change.db, spec, target, trained.subnet)
    change.summarise(target)
    samples = plural(len(draft.samples), "sample")
    visits = give_card(gallery, change, draft.card, target) if draft.card else 0
    what = f"{samples} and {plural(visits, 'visit')}" if visits else samples
    return f"Added {what} to {name}." if person else f"Enrolled {name} with {what}."
