"""How each course site names the files of its download, and what counts as one attempt there."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from harness.grading.files import Item
from harness.grading.students import Attempt, Identity, Site, Student
from harness.support.errors import UsageError
from harness.support.text import decode

_PATTERNS: dict[Site, re.Pattern[str]] = {
    "moodle": re.compile(
        r"(?P<name>.*?)_(?P<number>[0-9]+)_assignsubmission_[a-z]+(?:_|(?=\.zip$)|$)(?P<file>.*)",
        re.S,
    ),
    "blackboard": re.compile(
        r"(?P<name>.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|\.txt)", re.S
    ),
    # One of the two numbers must be long, or "hw_1_2_final.py" would pass for Canvas.
    "canvas": re.compile(
        r"(?P<name>.*?)(?P<late>[_-](?:LATE|late))?_(?![0-9]{1,2}_[0-9]{1,2}_)"
        r"(?P<number>[1-9][0-9]*)_(?:(?P<upload>[1-9][0-9]*)_(?P<file>.+)|(?:text|link)\.html)",
        re.S,
    ),
}
_DATE = re.compile(r"20[2-9][0-9](?:(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01]))?")
_REUPLOAD = re.compile(r"(.+)-([0-9]{1,3})(\.[^.]+)", re.S)
_RECEIPT = re.compile(r"[^:\n]{1,20}: *(.+) \((.+)\)")


class Upload(NamedTuple):
    """A file or folder whose name says which site and student it is from."""

    site: Site
    parts: re.Match[str]
    item: Item
    download: int = 0  # which download it is in; later ones hold later work

    @property
    def owner(self) -> tuple[Site, str, str]:
        return self.site, self.parts["name"], self.parts.groupdict().get("number", "")


def recognise(item: Item, download: int = 0) -> Upload | None:
    for site, pattern in _PATTERNS.items():
        if parts := pattern.fullmatch(item.name):
            return Upload(site, parts, item, download)
    return None


def classroom_login(parent: Item, item: Item) -> str:
    """GitHub Classroom clones PREFIX-LOGIN into PREFIX-submissions."""
    parts = re.fullmatch(r"(.+-)submissions(?: ?\([0-9]+\))?", parent.stem)
    if parts and item.has_children and item.stem.startswith(parts[1]):
        return item.stem.removeprefix(parts[1])
    return ""


def part_lookalikes(uploads: Sequence[Upload]) -> tuple[list[Upload], list[Item]]:
    """The true uploads, and those that only look like Canvas's. A class told to name its files
    "hw3_2025_20251234_kim.py" would pass for one student, number 2025."""
    canvas = [upload for upload in uploads if upload.site == "canvas"]
    if all(_DATE.fullmatch(upload.parts["number"]) for upload in canvas):
        return [each for each in uploads if each.site != "canvas"], [each.item for each in canvas]
    return list(uploads), []


def students_of(uploads: Sequence[Upload]) -> Iterator[Student]:
    by_owner: defaultdict[tuple[Site, str, str], list[Upload]] = defaultdict(list)
    for upload in uploads:
        by_owner[upload.owner].append(upload)
    # Blackboard joins the assignment and the login with "_", which either may hold itself.
    heads = [name for site, name, _ in by_owner if site == "blackboard"]
    assignment = os.path.commonprefix(heads).rpartition("_")[0] + "_"
    by_login: dict[str, tuple[Identity, list[Upload]]] = {}  # one may use two assignment links
    for (site, name, number), own in by_owner.items():
        if site == "blackboard":
            login = name.removeprefix(assignment) or name
            who = _from_receipt(own) or Identity(login, login, site, login)
            by_login.setdefault(who.id, (who, []))[1].extend(own)
        else:
            attempts = _moodle_attempts(own) if site == "moodle" else _canvas_attempts(own)
            yield Student(Identity(f"{name}_{number}", name or number, site, number), attempts)
    yield from (Student(who, _blackboard_attempts(own)) for who, own in by_login.values())


def _moodle_attempts(uploads: Sequence[Upload]) -> list[Attempt]:
    attempts: defaultdict[int, Attempt] = defaultdict(Attempt)
    for upload in uploads:
        name = "" if upload.parts["file"] == ".zip" else upload.parts["file"]
        attempts[upload.download].items.append((name, upload.item))
    return [attempts[download] for download in sorted(attempts)]


def _from_receipt(uploads: Sequence[Upload]) -> Identity | None:
    """Blackboard adds a text file to each attempt, which starts "Name: Jane Doe (jdoe7)"."""
    for upload in uploads:
        if not upload.parts["file"] and upload.item.kind == "file" and upload.item.size < 1 << 20:
            try:
                found = _RECEIPT.match(decode(upload.item.read())[:300])
            except UsageError:
                continue
            if found and upload.parts["name"].endswith(f"_{found[2]}"):
                return Identity(found[2], found[1].strip(), "blackboard", found[2])
    return None


def _blackboard_attempts(uploads: Sequence[Upload]) -> list[Attempt]:
    attempts: defaultdict[str, Attempt] = defaultdict(Attempt)
    for upload in uploads:
        attempt = attempts[upload.parts["time"]]
        try:
            attempt.time = datetime.strptime(upload.parts["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            attempt.time = None
        if upload.parts["file"]:
            attempt.items.append((upload.parts["file"], upload.item))
    return [attempts[time] for time in sorted(attempts)]


def _canvas_attempts(uploads: Sequence[Upload]) -> list[Attempt]:
    """Canvas numbers files, not attempts. A name that comes again starts the next attempt."""

    def original(upload: Upload) -> tuple[str, int]:
        written = upload.parts["file"] or "text.html"
        again = _REUPLOAD.fullmatch(written)
        return (again[1] + again[3], int(again[2])) if again else (written, 0)

    def age(upload: Upload) -> tuple[bool, int, int, int]:
        late, number = upload.parts["late"], upload.parts["upload"]
        return bool(late), int(number or 0), original(upload)[1], upload.download

    attempts: list[Attempt] = []
    names: set[str] = set()
    # A second download repeats the files of the first.
    distinct = {upload.item.name: upload for upload in sorted(uploads, key=age)}
    for upload in distinct.values():
        name, late = original(upload)[0], bool(upload.parts["late"])
        if not attempts or name.lower() in names or late != attempts[-1].marked_late:
            spares = attempts[-1].spares | dict(attempts[-1].items) if attempts else {}
            attempts.append(Attempt(spares=spares, marked_late=late))
            names.clear()
        names.add(name.lower())
        attempts[-1].items.append((name, upload.item))
        attempts[-1].spares[upload.parts["file"] or name] = upload.item  # "part-2.h" may be meant
    return attempts
