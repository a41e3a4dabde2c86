"""The tracker's parameters, in seconds and face widths, so that they hold at any rate and size."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Parameters:
    is_checked: bool = True  # for photos, screens and furniture
    # A track's life
    confirm_seconds: float = 0.4  # a doubtful detection must last this long to be shown
    grace_seconds: float = 0.15  # a box and a name outlast one bad frame, but not another person
    coast_seconds: float = 2.0  # a name outlasts this much of poor views, if nothing jumps
    conclude_seconds: float = 0.5  # out of sight, after which a track is judged on what it showed
    keep_seconds: float = 3.5  # and after which it can't be found again
    # Motion, in face widths. A walk is 6 a second.
    reach: float = 0.7  # from its predicted place, within which a face is the track's
    top_speed: float = 20.0
    acceleration: float = 20.0
    smearing_speed: float = 2.5
    smoothing_seconds: float = 0.1  # of the velocity
    size_change: float = 1.6  # at most, from one sighting to the next
    same_box: float = 0.6  # in IoU, across a jump
    elbow_room: float = 1.3  # times its box: what the engines see of a face
    # Correlations with the last frame, below which the picture has jumped or been jolted
    jump: float = 0.89  # two people who face the camera in the same light stay below it
    jump_when_turned: float = 0.8
    jolt: float = 0.95  # more of a change than a moving head usually makes
    same_look: float = 0.88  # the same with the last view that was embedded
    # Seconds between embeddings, if the look has changed and if it hasn't
    undecided_pace: tuple[float, float] = (0.075, 0.25)
    decided_pace: tuple[float, float] = (0.3, 1.5)
    longest_backoff: float = 0.48  # the wait doubles with each look that tells nothing new,
    better_weight: float = 0.2  # until a view weighs this much more than any so far
    recent_seconds: float = 0.3  # for which the best view goes before the latest
    check_pace: tuple[float, float] = (0.06, 0.45)  # between checks: unsettled, and settled
    unnamed_check_seconds: float = 1.0  # between checks of a real face that no name is near
    retry_seconds: float = 0.09  # between re-detections of a face that is lost
    template_seconds: float = 0.5  # between re-detections, while the template matches
    budget_seconds: float = 0.1  # for a live frame, once the next one waits
    patience: tuple[float, float] = (0.5, 1.5)  # among cameras: to get a verdict, to confirm it
    # Evidence. A sharp, frontal view weighs 1.
    memory_seconds: float = 20.0
    enough_weight: float = 3.0  # to decide on a name,
    enough_looks: int = 12  # and on none
    verdict_seconds: float = 1.5  # in view, to be a stranger before the track ends,
    stranger_views: int = 4  # with this many clear views,
    slow_verdict_seconds: float = 5.0  # or with two in this time
    glimpse_seconds: float = 0.4  # a track that was shorter gets no verdict at its end
    fair_seconds: float = 0.5  # of checks that would each pass a photo, to pass as real
    exposed_seconds: float = 0.8  # as a photo or screen, to raise an alarm
    # Seconds between searches for new faces. Part of the picture costs that part of the time.
    watch_seconds: float = 0.2  # to see if a still scene has changed
    search_seconds: float = 0.4  # while it changes
    turned_search_seconds: float = 1.6  # the same for faces that lie down
    fine_search_seconds: float = 10.0  # for far ones, with nobody else in view
    search_people_seconds: float = 0.6  # while only those who are tracked move
    search_all_seconds: tuple[float, float] = (3.0, 20.0)  # after a change, and with none
