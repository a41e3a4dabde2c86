"""How pictures move, and people don't: with the wall, or with the edges of what they are on."""

import numpy as np

from stableface.core.tracks.observation import Observation
from stableface.core.tracks.stillness import Movement
from stableface.models.tracking.optical_flow import Flow, Plane, Points, Shifts

# Places and lengths are in face widths.
FEATURES = (np.linspace(-0.3, 0.3, 6) + 1j * np.linspace(-0.3, 0.45, 6)[:, None]).ravel()
HEAD, SHOULDERS, CHIN, BROW = 1.2, 2.0, 0.4, -0.6
SHAKE_ERROR = 0.005  # at most, in telling how the wall has moved
NEAR, ROOM = 2, 6  # times the face's box
DEVICE = 1.6  # from the face's centre, within which most corners are on what shows it
SHORTEST_EDGE, NEAREST_EDGE, LEAST_SHIFT = 1.2, 0.7, 0.009
FEWEST_STILL = 4  # corners beyond an edge, to show that it wasn't the camera that moved


def movement_against_background(view: Observation, earlier: Observation) -> Movement:
    if view.frame.grey.shape != earlier.frame.grey.shape:
        return Movement.CHANGED
    if _movement(Flow(view, earlier, NEAR).shifts(FEATURES)) is Movement.NONE:
        return Movement.NONE
    flow = Flow(view, earlier, ROOM)
    face = flow.shifts(FEATURES, flow.face_shift)
    if (movement := _movement(face)) is not Movement.CLEAR:
        return movement
    corners = flow.corners()
    behind = corners[np.abs(corners) > HEAD]
    behind = behind[(behind.imag < CHIN) | (np.abs(behind.real) > SHOULDERS)]
    wall = Plane.of_most(flow.shifts(behind, flow.face_shift), fewest=2)
    if not wall:
        return Movement.CLEAR
    # A camera that shakes or pans shifts the wall too, and by as much as a portrait on it.
    shake = wall.shifts(face.points)
    error = face.error + wall.error + np.minimum(np.abs(shake) / 2, SHAKE_ERROR)
    own = _movement(Shifts(face.points, face.by - shake, error))
    is_shaken = own is Movement.CLEAR and np.abs(shake).mean() > np.abs(face.by).mean() / 2
    return Movement.SHAKEN if is_shaken else own


def _movement(face: Shifts) -> Movement:
    """Nearly all of it must have shifted, since an arm that passes a portrait shifts a part."""
    if len(face.points) < len(FEATURES) / 3:
        return Movement.CHANGED
    return Movement.CLEAR if (np.abs(face.by) > face.error).mean() >= 0.75 else Movement.NONE


def has_device_edge(view: Observation, earlier: Observation) -> bool:
    """Whether a straight edge has moved in one plane with the face's surroundings, in a still room.

    Those of a door, a window or a monitor stay where they are.
    """
    if view.frame.grey.shape != earlier.frame.grey.shape:
        return False
    flow = Flow(view, earlier, ROOM)
    corners = flow.shifts(flow.corners())
    moving = (np.abs(corners.points) < DEVICE) & (np.abs(corners.by) > LEAST_SHIFT)
    plane = Plane.of_most(corners.where(moving), fewest=8)
    return bool(plane and any(_is_carried(each, plane, flow, corners) for each in _bezels(flow)))


def _bezels(flow: Flow) -> Points:
    """The edges that could be a screen's. Arms are straight too, but they hang below the brow."""
    edges = flow.straight_edges()
    is_long = np.abs(edges[:, 1] - edges[:, 0]) > SHORTEST_EDGE
    return np.compress(is_long & (edges.imag.min(axis=1) < BROW), edges, axis=0)


def _is_carried(edge: Points, plane: Plane, flow: Flow, corners: Shifts) -> bool:
    """Only its shift across itself can be seen."""
    start, end = edge
    across = 1j * (end - start) / abs(end - start)
    across *= np.sign((start / across).real) or 1  # away from the face
    distance = (start / across).real
    if distance < NEAREST_EDGE:
        return False
    along = flow.shifts(np.linspace(start, end, 7, dtype=np.complex128)[1:-1])
    if len(along.points) < 3:
        return False
    shift = np.median((along.by / across).real)
    expected = np.median((plane.shifts(along.points) / across).real)
    beyond = np.abs(corners.by[(corners.points / across).real > distance])
    still = np.count_nonzero(beyond < abs(shift) / 3)
    is_with_plane = abs(shift) > max(LEAST_SHIFT, 2 * abs(shift - expected))
    return bool(is_with_plane and still >= max(FEWEST_STILL, len(beyond) / 3))
