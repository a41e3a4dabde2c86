"""The user's word that a face is not whom it is named as, as a step that can be undone."""

from stableface.app.cameras.worker import CameraWorker
from stableface.app.workspace.history import Step
from stableface.app.workspace.workspace import Workspace
from stableface.core.tracks.presence import Visit


def reject(workspace: Workspace, worker: CameraWorker, track: int, person: str) -> str:
    """Undo brings the visit back even after the face has gone, or the camera is off."""
    sentence = f"Took the name {workspace.person(person).name} from that face."
    taken: list[Visit] = []

    def take() -> Step:
        for visit in taken:
            workspace.forget_visit(visit.id)
        taken.extend(filter(None, [worker.reject(track, person)]))
        return Step(sentence, give_back)

    def give_back() -> Step:
        worker.accept(track, person)
        for visit in taken:
            workspace.log_visit(visit)
        return Step(sentence, take)

    return workspace.remember(take())
