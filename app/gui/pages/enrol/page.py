"""The Enrol page: it shows an Enrolment's step, and runs what the user asks of it as jobs."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from stableface.app.cameras.worker import CameraWorker
from stableface.app.enrolling import scan
from stableface.app.gui.jobs import Job
from stableface.app.gui.pages.enrol.groups import GroupsStep
from stableface.app.gui.pages.enrol.recording import Action, NameStep, RecordStep
from stableface.app.gui.pages.enrol.review import ReviewStep, ask_about
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.dialogs import Question, confirm, files_to_enrol
from stableface.app.sources.kinds import NamedSource, Video, expand_source
from stableface.core.progress import Progress, ignore
from stableface.enrollment.review import Doubt, Review
from stableface.enrollment.steps import Enrolment, Step
from stableface.enrollment.verdict import Verdict, verdict_on
from stableface.models.faces.frames import Frame
from stableface.models.faces.samples import Sample


class EnrolPage(QStackedWidget):
    ended = Signal(bool)  # whether something was saved
    _guided = Signal()  # from the camera's thread

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.enrolment: Enrolment | None = None
        self._wanted: Sequence[Sample] = ()
        self._camera: CameraWorker | None = None  # while its frames come here
        self._job: Job | None = None
        self._after_save: Action = ignore
        self.naming = NameStep(session, self._record, self._choose_files, self.cancel)
        self._video: Video | None = None  # the first among the files
        cancel = partial(self._ask_to_discard, self.cancel)
        again = partial(self._ask_to_discard, self._back)
        self.recording = RecordStep(session, self._finish, cancel)
        self.reviewing = ReviewStep(
            self._save_reviewed, self._add_to_other, self._show_everyone, again, cancel
        )
        self.grouping = GroupsStep(self._save, again, cancel)
        for step in (self.naming, self.recording, self.reviewing, self.grouping):
            self.addWidget(step)
        self._guided.connect(self._follow_guidance)
        self.reviewing.samples.itemSelectionChanged.connect(self._leave_out)
        session.cameras_changed.connect(self._check_camera)
        session.changed.connect(self._review)

    @property
    def has_unsaved_work(self) -> bool:
        return self.enrolment is not None and self.enrolment.has_unsaved_work

    def begin(self, person: str | None = None, wanted: Sequence[Sample] = ()) -> None:
        """`wanted` shows whom to record, if several people are in view."""
        self._wanted = wanted
        self.naming.person = person
        self.naming.name.clear()
        self.naming.consent.setChecked(False)
        self._back()

    def cancel(self) -> None:
        self._end(saved=False)

    def leave(self, then: Action) -> None:
        """The window wants to close, and may once `then` is called."""
        if not self.has_unsaved_work:
            then()
        elif not self.isEnabled():  # it is being saved
            self._after_save = then
        elif self.currentWidget() is self.grouping and not self.grouping.save.isEnabled():
            confirm(self, "Close now?", "Nobody is saved yet.", "Close without saving", then)
        else:
            question = Question(self, "Save before closing?", "The samples aren't saved yet.")
            question.offer("Close without saving", then)
            question.ask("Save and close", lambda: self._save(then))

    def _ask_to_discard(self, then: Action) -> None:
        if not self.has_unsaved_work:
            then()
            return
        question = Question(
            self, "Discard the samples?", "They aren't saved, so this can't be undone."
        )
        question.cancel.setText("Keep them")
        question.ask("Discard", then, "danger")

    def _end(self, saved: bool) -> None:
        if saved and self._video and not self._session.cameras.workers:  # to show their name on
            self._session.sources.play(self._video, remember=False)
        self._back()
        self._wanted = ()
        self.ended.emit(saved)

    def _back(self, problem: str = "") -> None:
        """To the first step, dropping all that was recorded."""
        if self._job:
            self._job.cancel()
        self._release_camera()
        self.enrolment = None
        self._job = None
        self._video = None
        self.reviewing.samples.show_samples(())
        self.reviewing.problem.clear()
        self.grouping.clear()
        self.naming.working = False
        self.naming.problem.setText(problem)
        self.naming.refresh()
        self.setEnabled(True)
        self.setCurrentWidget(self.naming)
        self.naming.name.setFocus()

    def _prepare(self, work: Callable[[Enrolment, Progress], object], then: Action) -> None:
        name = self.naming.name.text().strip()
        person = self.naming.person

        def prepare(progress: Progress) -> Enrolment:
            enrolment = Enrolment(self._session.workspace, name, person, consented=True)
            work(enrolment, progress)
            return enrolment

        def prepared(enrolment: Enrolment) -> None:
            self.enrolment = enrolment
            then()

        self.naming.working = True
        self.naming.refresh()
        self._job = self._session.run(prepare, prepared, self._back, self._back)

    def _choose_files(self) -> None:
        def look(enrolment: Enrolment, progress: Progress) -> None:
            sources = [NamedSource.of(each) for path in paths for each in expand_source(path)]
            self._video = next((s.source for s in sources if isinstance(s.source, Video)), None)
            engine = enrolment.draft.engine
            tell = enrolment.notes.append
            enrolment.use(scan(engine, sources, "Looking for faces", progress, tell))

        if paths := files_to_enrol(self):
            self._prepare(look, self._show_findings)

    def _record(self) -> None:
        camera = self._session.selected or ""
        wanted = self._wanted
        worker = self._session.worker(camera)
        liveness = worker is None or worker.named.is_checked
        zones = self._session.zones(camera)
        self._prepare(
            lambda enrolment, _: enrolment.record(camera, liveness, wanted, zones),
            lambda: self._take_camera(camera),
        )

    def _take_camera(self, camera: str) -> None:
        enrolment = self.enrolment
        worker = self._session.worker(camera)
        if not enrolment or not worker:
            self._back("The camera was turned off. Choose one on the Live page.")
            return

        def see(frame: Frame) -> None:
            enrolment.see(frame.picture, frame.time)
            self._guided.emit()

        self._camera = worker
        worker.diversion = see
        self.recording.begin(camera, enrolment.draft.name)
        self.setCurrentWidget(self.recording)
        self.recording.setFocus()  # or Cancel would have it, and a stray key end the recording

    def _release_camera(self) -> None:
        if self._camera:
            self._camera.diversion = None
        self._camera = None

    def _check_camera(self) -> None:
        if self._camera and self._session.worker(self._camera.named.name) is not self._camera:
            if self.has_unsaved_work:
                self._finish()
            else:
                self._back("The camera changed before the recording began. Start it again.")

    def _follow_guidance(self) -> None:
        if self.enrolment and self._camera:
            self.recording.show_guidance(self.enrolment.guidance)
            if self.enrolment.guidance.complete:
                self._finish()

    def _finish(self) -> None:
        if self.enrolment and self._camera:
            self._release_camera()
            self.recording.finish.setEnabled(False)
            self._job = self._session.read(
                self.enrolment.finish, lambda _: self._review(), self._back
            )

    def _show_findings(self) -> None:
        if self.enrolment and self.enrolment.step is Step.GROUPING:
            self.grouping.show_groups(self.enrolment, self._session.people)
            self.setCurrentWidget(self.grouping)
            self.grouping.focus_on_a_name()
        else:
            self._review()

    def _show_everyone(self) -> None:
        if self.enrolment:
            self.enrolment.show_everyone()
            self._show_findings()

    def _leave_out(self) -> None:
        if self.enrolment:
            self.enrolment.left_out = self.reviewing.samples.left_out
            self._review()

    def _review(self) -> None:
        """Again whenever the samples or the gallery change."""
        enrolment = self.enrolment
        if not enrolment or enrolment.step is not Step.REVIEWING:
            return

        def judge() -> tuple[Review, Verdict]:
            review = enrolment.review()
            return review, verdict_on(review.draft)

        def show(judged: tuple[Review, Verdict]) -> None:
            if enrolment.step is Step.REVIEWING:
                self.reviewing.show_review(*judged, enrolment)
                if self.currentWidget() is not self.reviewing:
                    self.setCurrentWidget(self.reviewing)
                    self.reviewing.main.setFocus()

        if self._job:
            self._job.cancel()
        self._job = self._session.read(judge, show)

    def _save_reviewed(self) -> None:
        if self.enrolment and self.reviewing.review and self.reviewing.review.deleted:
            self.enrolment.enrol_anew()
        self._save()

    def _add_to_other(self) -> None:
        if self.enrolment and self.reviewing.review and self.reviewing.review.lookalike:
            self.enrolment.give_to(self.reviewing.review.lookalike)
            self._save()

    def _save(self, then: Action = ignore) -> None:
        if not (enrolment := self.enrolment):
            return

        def first_doubt() -> Doubt | None:
            enrolment.finish()
            return enrolment.doubt()

        def saved() -> None:
            self._end(saved=True)
            self._after_save()

        def insist(doubt: Doubt) -> None:
            enrolment.insist(doubt)
            self._save(then)

        def go_on(doubt: Doubt | None) -> None:
            if doubt:
                self.setEnabled(True)
                self._review()
                ask_about(self, doubt, partial(insist, doubt))
            else:
                self._session.edit(enrolment.save, saved, self._failed)

        self._release_camera()
        self._after_save = then
        self.setEnabled(False)
        self._session.read(first_doubt, go_on, self._failed)

    def _failed(self, message: str) -> None:
        self.setEnabled(True)
        for problem in (self.reviewing.problem, self.grouping.problem):
            problem.setText(f"{message} The samples are kept until you leave.")
            problem.show()
        self._review()
