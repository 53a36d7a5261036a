"""What a program can make of a student's work, before any person's marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from somteach.classroom.names import fingerprint
from somteach.classroom.paper import TOTAL
from somteach.classroom.submissions.collecting import File
from somteach.core.errors import listed
from somteach.explain.blocks import Block

NO_WORK = "none"  # the version of what was not handed in


@dataclass(frozen=True)
class Work:
    """The answer to one question. An empty Work is a question that was left unanswered."""

    file: File | None = None
    fingerprint: str = ""  # of the answers, to notice when they change
    share: float | None = None  # of the question's points; None if only a person can tell
    reasons: tuple[str, ...] = ()  # for a marker to look; they may name other students
    blocks: Sequence[Block] = ()  # feedback for the student
    mistakes: tuple[str, ...] = ()  # the codes of those that were named, each once
    steps: Mapping[int, bool] = field(default_factory=dict)  # did each earn all its marks?
    html: str = ""  # what the student wrote, for a marker
    unread: Sequence[File] = ()  # photos and the like, for a marker


@dataclass(frozen=True)
class Submission:
    """All that a student handed in."""

    files: Sequence[File]
    works: Mapping[str, Work]  # for every question, by its id
    fingerprint: str
    doubts: tuple[str, ...] = ()  # reasons for review that are about no one question

    @property
    def is_readable(self) -> bool:
        return any(work.share is not None or work.html for work in self.works.values())

    @property
    def why_unreadable(self) -> str:
        reasons = dict.fromkeys(reason for work in self.works.values() for reason in work.reasons)
        names = listed((file.name for file in self.files), most=4)
        return " ".join(reasons) or f"There are no answers in {names}: it is as it was handed out."

    @cached_property
    def versions(self) -> dict[str, str]:
        """A word for each answer, and for the whole, that changes when it does."""
        prints = {id_: work.fingerprint for id_, work in self.works.items()}
        return {
            id_: f"v{fingerprint(text.encode())[:8]}" if text else NO_WORK
            for id_, text in (prints | {TOTAL: self.fingerprint}).items()
        }


def unread(file: File, reason: str) -> Work:
    """A file that may hold answers, but that only a person can read."""
    return Work(file, file.fingerprint, reasons=(reason,), unread=[file])


def best_of(works: Sequence[Work], suffixes: Sequence[str]) -> Work:
    """The one of a student's files that counts. Rivals to it send the student to review.

    So does any file that could not be read, such as a photo, if it might hold more marks: one
    with the expected `suffixes` always, and any other unless the marks are full already.
    """
    marked = {work.fingerprint: work for work in works if work.share is not None}
    others = {work.file: work for work in works if work.file and work.share is None}
    best = max(marked.values(), key=lambda work: work.share or 0, default=Work())
    doubted = [file for file in others if best.share != 1 or file.suffix in suffixes]
    reasons = []
    if len(marked) > 1:
        paths = listed((work.file.path for work in marked.values() if work.file), most=4)
        reasons.append(f"There are different answers in {paths}; this is the best score.")
    for file in doubted[:4]:
        lead = f"{file.name} was not marked, and may hold answers: " if marked else ""
        reasons.append(lead + others[file].reasons[0])
    rest = sorted({*marked, *(file.fingerprint for file in doubted)} - {best.fingerprint})
    return replace(
        best,
        fingerprint="".join([best.fingerprint, *rest]),
        reasons=(*best.reasons, *reasons),
        unread=[*best.unread, *doubted],
    )
