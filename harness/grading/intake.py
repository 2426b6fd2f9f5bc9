"""Finds the students in folders and zip files. Whatever might be a student's work gets a row."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.grading import sites
from harness.grading.files import Item, Shelf, extension
from harness.grading.programs import Chooser
from harness.grading.students import Attempt, Identity, Student
from harness.support.errors import UsageError
from harness.support.source import Source
from harness.support.text import printable

MAX_STUDENTS = 50_000
_MAX_WRAPPERS = 20
_MAX_LOOSE_PROGRAM_FILES = 20
# Names that say what a file or folder is, rather than whose it is.
_PROGRAM_NAME = re.compile(r"(main|sol|solution|solve|answer|program|index|app|풀이)", re.I)
_PROJECT_FOLDER = re.compile(r"(src|source|lib|include|tests?|docs?|build|bin|out|target)", re.I)
_CLASS_FOLDER = re.compile(
    r".*(submissions?|students|제출물?)|(class|hw|homework|assignment|lab|section|과제)[\W\d_]*",
    re.I,
)
_PAPERWORK = re.compile(r"\..*|readme(\..*)?|license|index\.html|.*\.(csv|tsv|xlsx?|ya?ml)", re.I)
_OTHER_ARCHIVES = (".7z", ".alz", ".bz2", ".egg", ".gz", ".rar", ".tar", ".tgz", ".xz")


class Intake:
    """The `students` under some PATHs, and the files `ignored` as the teacher's own."""

    def __init__(self, paths: Sequence[Path], shelf: Shelf, chooser: Chooser) -> None:
        self.students: list[Student] = []
        self.ignored: list[str] = []
        self._shelf, self._chooser = shelf, chooser
        self._uploads: list[sites.Upload] = []
        self._repositories: dict[str, Student] = {}
        self._downloads = itertools.count(1)
        for path, label in _labels(paths):
            self._add_path(shelf.item(path, label), path)
        self.students += sites.students_of(self._uploads)
        if not self.students:
            names = printable(", ".join(map(str, paths[:5])))
            raise UsageError(f"{names}: holds no submissions. Name the class's folder or zip file.")
        if len(self.students) > MAX_STUDENTS:
            raise UsageError(f"more than the limit of {MAX_STUDENTS} students. Grade it in parts.")
        _make_ids_unique(self.students)

    def _add_path(self, item: Item, path: Path) -> None:
        if upload := sites.recognise(item):
            self._uploads.append(upload)
        elif item.has_children and not self._is_one_program(item):
            self._add_class(item, 0)
        elif item.kind == "file" and extension(item.name) in _OTHER_ARCHIVES:
            raise UsageError(f"{path}: only zip archives are read. Unpack it and name the folder.")
        else:
            self._add_student(item)

    def _add_class(self, folder: Item, depth: int) -> None:
        self._shelf.downloads.add(folder)
        download = next(self._downloads)
        children = []
        for child in folder.children():
            if self._is_paperwork(child):
                self.ignored.append(child.where)
            else:
                children.append(child)
        for child in children:
            if upload := sites.recognise(child, download):
                self._uploads.append(upload)
            elif login := sites.classroom_login(folder, child):
                self._add_repository(login, child)
            elif depth < _MAX_WRAPPERS and (
                self._wraps_a_class(child) if len(children) == 1 else _is_download(child)
            ):
                self._add_class(child, depth + 1)
            else:
                self._add_student(child)

    def _add_student(self, item: Item) -> None:
        attempt = Attempt([("" if item.kind == "folder" else item.name, item)])
        self.students.append(Student(Identity(item.name, item.stem), [attempt]))

    def _add_repository(self, login: str, item: Item) -> None:
        if item.stem not in self._repositories:
            self._repositories[item.stem] = Student(Identity(login, login, "github", login), [])
            self.students.append(self._repositories[item.stem])
        self._repositories[item.stem].attempts.append(Attempt([("", item)]))

    def _is_paperwork(self, item: Item) -> bool:
        return (
            item.kind == "file"
            and bool(_PAPERWORK.fullmatch(item.name))
            and not self._chooser.is_source(item.name)
            and not sites.recognise(item)
        )

    def _survey(self, folder: Item) -> tuple[list[str], list[Item], bool]:
        """The names of a folder's own programs, its other folders, and whether it has a src/."""
        children = folder.children()
        files = [(child.name, child) for child in children if child.kind == "file"]
        programs = [name for name, _ in files if self._chooser.is_source(name)]
        if 1 < len(programs) <= _MAX_LOOSE_PROGRAM_FILES:
            for main in filter(_is_program_name, programs[:]):
                source = self._chooser.choose(Attempt(files), main).program
                helpers = source.files.keys() - {main} if isinstance(source, Source) else ()
                programs = [name for name in programs if name not in helpers]
        folders = [child for child in children if child.has_children]
        others = [child for child in folders if not _PROJECT_FOLDER.fullmatch(child.name)]
        return programs, others, any(child.name == "src" for child in folders)

    def _is_one_program(self, folder: Item) -> bool:
        """Whether a PATH is one student's, as in `harness grade class/*`."""
        programs, others, has_src = self._survey(folder)
        if others or len(programs) > 1:
            return False
        return _is_program_name(programs[0]) if programs else has_src

    def _wraps_a_class(self, lone: Item) -> bool:
        """Whether the only thing in a class's folder is the class, rather than its one student."""
        if not lone.has_children:
            return False
        try:
            programs, others, has_src = self._survey(lone)
        except UsageError:
            return False
        if _is_download(lone):
            return True
        unnamed = sum(map(_is_program_name, programs))
        named = len(programs) - unnamed + len(others)
        if has_src or not named:
            return False
        if not programs or _CLASS_FOLDER.fullmatch(lone.stem):
            return True
        # Zipping a folder wraps it, so in a zip less evidence is needed.
        return named > unnamed and named >= (2 if lone.depth or lone.kind == "zip" else 3)


def _is_program_name(name: str) -> bool:
    return bool(_PROGRAM_NAME.fullmatch(os.path.splitext(name)[0]))


def _is_download(item: Item) -> bool:
    """Whether a folder or zip is a course site's download, perhaps inside a wrapping folder."""
    for _ in range(_MAX_WRAPPERS):
        try:
            children = item.children() if item.has_children else []
        except UsageError:
            return False  # its row will say what is wrong with it
        owners = {upload.owner for upload in map(sites.recognise, children) if upload}
        # A student's own file can happen to look like one from Canvas.
        if len(owners) > 1 or any(site != "canvas" for site, _, _ in owners):
            return True
        if any(sites.classroom_login(item, child) for child in children):
            return True
        if len(children) != 1:
            return False
        item = children[0]
    return False


def _labels(paths: Sequence[Path]) -> Iterator[tuple[Path, str]]:
    """Each PATH once, with as much of its end as tells it from the others."""
    distinct = {os.path.realpath(path): path for path in paths}.values()
    parts = {path: Path(os.path.abspath(path)).parts for path in distinct}
    endings = Counter(whole[start:] for whole in parts.values() for start in range(len(whole)))
    for path, whole in parts.items():
        shortest_first = (whole[start:] for start in reversed(range(len(whole))))
        yield path, "/".join(next(end for end in shortest_first if endings[end] == 1))


def _make_ids_unique(students: Sequence[Student]) -> None:
    """Namesakes are told apart by where their work is, which does not depend on their order."""
    counts = Counter(student.who.id for student in students)
    taken = {id for id, count in counts.items() if count == 1}
    repeats: Counter[str] = Counter()
    for student in students:
        if counts[student.who.id] > 1:
            items = student.attempts[0].items
            id = base = items[0][1].where if items else student.who.id
            while id in taken:
                repeats[base] += 1
                id = f"{base} ({repeats[base] + 1})"
            taken.add(id)
            student.who = student.who._replace(id=id)
