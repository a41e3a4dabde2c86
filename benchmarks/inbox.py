"""The inbox: who shares a card, what makes none, and what an approved look gains."""

import itertools
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from benchmarks import liveness, scenes
from benchmarks.data import DATA, run_parts
from benchmarks.layout import PEOPLE, STRANGER
from benchmarks.photo_sets import as_shipped, folds, iss4, our_set, rates
from benchmarks.replay import disguised, replay, with_inbox
from benchmarks.video import ENROLLED_CLIPS, names, watch
from stableface.app.cards import card_draft
from stableface.models.engines.spec import shipped_spec
from stableface.models.inbox.filing import VISITOR_PICTURES, matching_card

HOUR = 3600
DISGUISES = list(itertools.product(("mask", "sunglasses"), range(6)))  # each with its seed


def visits_in(photo_set, photos):
    """Up to eight a person, in random order. None mixes the set's two occasions."""
    occasions = defaultdict(list)
    for person, theirs in enumerate(photo_set.people):
        occasions[person, "enroll"] = [each[0] for each in theirs if len(each)]
    for number, (x, person) in enumerate(zip(photo_set.probes, photo_set.truth, strict=True)):
        occasions[-1 - number if person == STRANGER else person, "probe"] += list(x[:1])
    chance = np.random.default_rng(0)
    visits = []
    for (person, _), xs in occasions.items():
        starts = chance.permutation(range(0, len(xs), photos))[:4]
        visits += [(person, np.float32(xs[start : start + photos])) for start in starts]
    return [visits[place] for place in chance.permutation(len(visits))]


def filed(visits, spec):
    faces = defaultdict(list)
    centres = {}
    people = defaultdict(set)
    for person, xs in visits:
        ys = spec.space.project(xs)
        card = matching_card(ys.mean(axis=0), centres, spec) or str(len(centres))
        faces[card] = [*faces[card], *ys][-VISITOR_PICTURES:]
        centres[card] = np.mean(faces[card], axis=0)
        people[card].add(person)
    everyone = set().union(*people.values())
    splits = sum(map(len, people.values())) - len(everyone)
    shared = sum(len(each) > 1 for each in people.values())
    return f"{shared} of {len(centres)}", round(100 * splits / (len(visits) - len(everyone)))


def joins(options):
    """A split is a return that starts another card."""
    rows = defaultdict(dict)
    for (engine, photos), name in itertools.product(
        [("deep", 4), ("deep", 1), ("classic", 4)], PEOPLE
    ):
        shared, splits = filed(visits_in(our_set(name, engine), photos), shipped_spec(engine))
        rows[name][f"{engine}, {photos} a visit: shared cards"] = shared
        rows[name][f"{engine}, {photos} a visit: splits, %"] = splits
    return rows


def cards(options):
    """Each film is an hour after the last, before a gallery of Ada and five speakers."""

    def speakers(numbers):
        return [scenes.clip(f"speakers/{number:02}") for number in numbers]

    swaps = itertools.product((scenes.cut, scenes.crossing, scenes.dissolve), (1, 3), range(6, 11))
    films = {
        "a doorway, about 24 strangers": ([scenes.clip("doorway")], 30),
        "8 strangers at a webcam": (map(liveness.pictures, liveness.takes("real")), liveness.RATE),
        "prints": (map(liveness.pictures, liveness.takes("print")), liveness.RATE),
        "screens, 10 s each": (
            (scenes.looped(each, 120) for each in liveness.screen_takes("screen")),
            liveness.SCREENS_RATE,
        ),
        "the enrolled, and Ada on later days": (
            [*speakers(range(1, 6)), *(scenes.clip(f"fadg0-day{day}") for day in (2, 3))],
            scenes.RATE,
        ),
        "5 strangers take a named face's place": (
            (scene(f"speakers/{old:02}", f"speakers/{new:02}") for scene, old, new in swaps),
            scenes.RATE,
        ),
    }
    rows = {}
    with with_inbox(ENROLLED_CLIPS) as workspace:
        for name, (pictures, rate) in films.items():
            for count, film in enumerate(pictures, 1):
                replay(workspace, film, ago=(100 - count) * HOUR, rate=rate)
            found = workspace.inbox.cards()
            kinds = Counter(each.kind for each in found)
            visits = sum(len(each.visits) for each in found)
            rows[name] = {"films": count, "visitors": kinds["visitor"], "new looks": kinds["look"]}
            rows[name]["visits on them"] = visits
            if found:
                workspace.dismiss(*(each.id for each in found))
    return rows


def looks_in_photos(options):
    """Each person's first probe that would be offered is approved, and is scored in neither column.

    The cells are % named right, named wrong, and of strangers named.
    """
    spec = shipped_spec("deep")
    point = spec.operating_point()
    sets = {name: our_set(name, "deep") for name in ("masks", "children", "profiles")}
    for name in ("masks", "lfw", "georgia-tech", "webcam", "vidtimit"):
        sets[f"{name}, from one photo"] = our_set(name, "deep").from_first(1)
    rows = {}
    for name, photos in sets.items():
        approved = {}
        for probe, (row, person) in enumerate(
            zip(photos.scored(iss4(spec)), photos.truth, strict=True)
        ):
            if row.argmax() == person and point.fits_poorly(row.max()):
                approved.setdefault(person, probe)
        rest = [each for each in range(len(photos.probes)) if each not in approved.values()]
        before = replace(
            photos, probes=[photos.probes[n] for n in rest], truth=[photos.truth[n] for n in rest]
        )
        people = [list(each) for each in photos.people]
        for person, probe in approved.items():
            people[person].append(photos.probes[probe])
        rows[name] = {"looks approved": len(approved)}
        for column, each in (("before", before), ("after", replace(before, people=people))):
            figures = rates(folds(each, iss4(spec)), as_shipped(spec.calibration))
            rows[name][column] = "{:.1f}/{:.1f}/{:.2f}".format(*figures)
    return rows


def looks_in_video(options):
    """Ada puts on a simulated disguise on day 2, and wears it on day 3, as do five strangers."""

    def named(films):
        frames = [each for film in films for each in names(watch(workspace.snapshot, film))]
        return round(100 * sum("Ada" in each for each in frames) / len(frames))

    rows = {}
    with with_inbox({"Ada": DATA / "video/fadg0-day1.mp4"}) as workspace:
        for kind, seed in DISGUISES:

            def wearing(clip, since=0, kind=kind, seed=seed):
                pictures = scenes.clip(clip, seconds=12)
                return list(disguised(pictures, workspace.engine, kind, seed, since))

            replay(workspace, wearing("fadg0-day2", since=2 * scenes.RATE))
            hers = [wearing("fadg0-day3")]
            theirs = [wearing(f"speakers/{number:02}") for number in range(6, 11)]
            row = rows[f"{kind} {seed}"] = {"% of frames named": named(hers)}
            for card in workspace.inbox.cards():
                if card.person:
                    row["strangers', before"] = named(theirs)
                    workspace.save(card_draft(workspace, card, "Ada"))
                    row |= {"after": named(hers), "strangers', after": named(theirs)}
                    row["views learnt"] = len(card.pictures)
                    workspace.undo()
                workspace.dismiss(card.id)
    return rows


def measure(options):
    return run_parts((joins, cards, looks_in_photos, looks_in_video), options)
