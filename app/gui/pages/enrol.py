"""An enrolment from start to end: name and consent, recording or files, review, save."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from app.gui.jobs import Job
from app.gui.pages.enrol_steps import NameStep, RecordStep, ReviewStep
from app.gui.session import Session
from app.gui.widgets import dialogs
from app.sources.kinds import expand_source
from app.workspace.gathering import gather
from app.workspace.workspace import Review, Workspace
from core.arrays import floats
from enrollment.guide import Guidance, Guide
from enrollment.recorder import Recorder
from models.faces.samples import Sample
from models.gallery.change import Change
from models.gallery.names import checked_name


class EnrolPage(QStackedWidget):
    ended = Signal(bool)  # whether something was saved

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._wanted: Sequence[Sample] = ()
        self._guide: Guide | None = None
        self._review: Review | None = None
        self._job: Job | None = None
        self.naming = NameStep(session, self._record, self._choose_files, self.cancel)
        self.recording = RecordStep(session, self._finish, self.cancel)
        self.reviewing = ReviewStep(self._save, self._add_to_other, self._back, self.cancel)
        for step in (self.naming, self.recording, self.reviewing):
            self.addWidget(step)
        session.view_changed.connect(self._follow_guidance)
        session.feed_changed.connect(self._lost_source)
        session.jobs.ended.connect(self._job_ended)

    @property
    def has_unsaved_work(self) -> bool:
        return self._review is not None or self._guide is not None

    def begin(self, name: str = "", wanted: Sequence[Sample] = ()) -> None:
        """`wanted` shows whom to record, if several people are in view."""
        self._wanted = wanted
        self.naming.name.setText(name)
        self.naming.consent.setChecked(False)
        self._back()

    def cancel(self) -> None:
        self._back()
        self._wanted = ()
        self.ended.emit(False)

    def _back(self, problem: str = "") -> None:
        """To the first step, dropping all that was recorded."""
        if self._job:
            self._job.cancel()
        if self._session.loop:
            self._session.loop.guide = None
        self._guide = self._review = self._job = None
        self.reviewing.samples.clear()
        self.naming.working = False
        self.naming.problem.setText(problem)
        self.naming.refresh()
        self.setCurrentWidget(self.naming)
        self.naming.name.setFocus()

    def _work(self, work: Callable[[Workspace], Guide | Review]) -> None:
        self.naming.working = True
        self.naming.refresh()
        self._job = self._session.jobs.submit(work, self._advance, self._back)

    def _job_ended(self, job: Job) -> None:
        if job is self._job and job.cancelled:
            self._back()

    def _advance(self, to: Guide | Review) -> None:
        if isinstance(to, Review):
            self._review = to
            self.reviewing.show_review(to)
            self.setCurrentWidget(self.reviewing)
            self.reviewing.save.setFocus()
        elif self._session.loop:
            self._session.loop.guide = self._guide = to
            self.recording.show_guidance(Guidance())
            self.setCurrentWidget(self.recording)
        else:
            self._back()

    def _record(self) -> None:
        name, feed, wanted = self.naming.name.text(), self._session.feed, self._wanted

        def prepare(workspace: Workspace) -> Guide:
            enrolment = workspace.begin(checked_name(name))
            ys = [y for sample in wanted[-3:] for y in enrolment.engine.vectors(sample)]
            source = feed.source.label if feed else ""
            return Guide(Recorder(enrolment, source, floats(ys) if ys else None))

        self._work(prepare)

    def _follow_guidance(self) -> None:
        if self._guide and self._session.view.guidance:
            self.recording.show_guidance(self._guide.guidance)
            if self._guide.guidance.complete:
                self._finish()

    def _lost_source(self) -> None:
        if self._guide:
            self._back("The source changed, so the recording stopped. Start it again.")

    def _finish(self) -> None:
        guide, loop = self._guide, self._session.loop
        if not guide or not loop:
            return
        loop.guide = self._guide = None

        def review(workspace: Workspace) -> Review:
            with loop.busy:  # it may be in the middle of a last frame
                take = guide.recorder.finish()
            enrolment = guide.recorder.enrolment
            foreign = enrolment.is_foreign(take)
            enrolment.add(take)
            return workspace.review(enrolment, foreign)

        self._work(review)

    def _choose_files(self) -> None:
        name, paths = self.naming.name.text(), dialogs.files_to_enrol(self)

        def review(workspace: Workspace) -> Review:
            enrolment, notes = workspace.begin(checked_name(name)), list[str]()
            sources = [source for path in paths for source in expand_source(path)]
            foreign = gather(enrolment, sources, workspace.progress, notes.append)
            return workspace.review(enrolment, bool(foreign), notes)

        if paths:
            self._work(review)

    def _save(self) -> None:
        if review := self._review:
            name = review.enrolment.name
            self._commit(
                f"Enrolled {name}.", lambda workspace: review.enrolment.save(workspace.gallery)
            )

    def _add_to_other(self) -> None:
        if (review := self._review) and (other := review.lookalike):
            self._commit(
                f"Added the recording to {other}.",
                lambda workspace: workspace.add_takes(other, review.enrolment),
            )

    def _commit(self, description: str, change: Callable[[Workspace], Change]) -> None:
        def saved() -> None:
            self.reviewing.setEnabled(True)
            self._back()
            self.ended.emit(True)

        def failed(message: str) -> None:
            self.reviewing.setEnabled(True)
            self.reviewing.problem.setText(f"{message} The recording is kept until you leave.")
            self.reviewing.problem.show()

        self.reviewing.setEnabled(False)
        self._session.edit(description, change, saved, failed)
