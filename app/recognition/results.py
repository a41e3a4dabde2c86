"""What users get of a face, as an object from the API and as JSON from `identify`."""

from dataclasses import dataclass

from stableface.app.recognition.seen import SeenFace, View


@dataclass(frozen=True)
class Face:
    track: int  # stays the same while the face is tracked
    box: tuple[int, int, int, int]  # x, y, width and height, in pixels
    name: str | None
    confidence: float | None  # the estimated chance that the name is right
    live: bool | None  # whether it passed the check for photos and screens, if it had one
    reason: str | None  # why it has no name


def faces_in(view: View) -> list[Face]:
    width, height = view.frame.size
    across, down = view.size[0] / width, view.size[1] / height

    def result(face: SeenFace) -> Face:
        x, y = round(face.box.x * across), round(face.box.y * down)
        right = round((face.box.x + face.box.width) * across)
        bottom = round((face.box.y + face.box.height) * down)
        confidence = None if face.confidence is None else round(face.confidence, 4)
        reason = face.reason.value if face.reason else None
        return Face(
            face.track, (x, y, right - x, bottom - y), face.name, confidence, face.live, reason
        )

    return [result(face) for face in view.faces]
