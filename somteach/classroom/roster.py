"""Who is in the class: a plain id and name table, a Moodle worksheet or a Canvas gradebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from somteach.classroom.names import cell_text, clean_text, comparable, unique_index, without_zeros
from somteach.core import limits
from somteach.core.errors import InputError, quoted
from somteach.files.reading import PathLike, read_bytes
from somteach.files.tables import Table, find_header, is_blank, is_summary, read_table

# The headings that each column goes by, the likeliest first. Moodle's follow its user's language:
# these are English, German, French, Spanish, Italian and Portuguese.
HEADINGS = {
    "id": "id, student id, id number, student number, student no, matriculation number, sid, "
    "matrikelnummer, id-nummer, numéro d'identification, número de id, número de identificação, "
    "roll number, roll no, user id, sis user id, identifier, number",
    "login": "username, login, net id, sis login id, anmeldename, identificação de usuário",
    "email": "email, email address, e-mail-adresse, adresse de courriel, dirección de correo, "
    "indirizzo email, endereço de email",
    "name": "name, full name, student name, student, vollständiger name, nom complet, "
    "nombre completo, nome completo, nome",
    "first": "first name, given name, forename, first, vorname",
    "last": "last name, surname, family name, last, nachname",
    "participant": "identifier, id, identifiant, identificador, identificativo",
    "grade": "grade, bewertung, note, calificación, valutazione, avaliação, nota",
    "maximum": "maximum grade, bestwertung, note maximale, calificación máxima, "
    "valutazione massima, nota máxima",
    "scale": "scale",
    "status": "status",
    "feedback": "feedback comments, feedback als kommentar, feedback par commentaires, "
    "comentarios de retroalimentación, commenti, comentários de feedback",
    "section": "section",
    "sis": "sis user id",
}
_SHORTENED = re.compile(r"\d[.,]\d+E\+\d+")  # what a spreadsheet makes of a long id


@dataclass(frozen=True)
class Student:
    id: str  # text: 00417 is not 417
    name: str = ""
    account: str = ""  # their number in the site's zip, as "moodle:123" or "canvas:456"
    aliases: tuple[str, ...] = ()  # what else identifies them: a login, an email address

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.aliases)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id


@dataclass(frozen=True)
class Roster:
    site: str  # "moodle", "canvas", or "" for a plain table
    table: Table
    headings: list[str]
    columns: dict[str, int]  # the index of each column of HEADINGS that it has
    rows: dict[Student, list[str]]  # in the table's order
    source: bytes  # the file, to keep a copy of

    def cell(self, student: Student, role: str) -> str:
        return cell_text(self.rows.get(student, []), self.columns.get(role))

    def known_as(self, assigned: Sequence[Student]) -> "Roster":
        """The roster, with those who were assigned already under the ids that they had then.

        So a class can be assigned from one kind of roster and graded into another.
        """
        known = unique_index((key, s) for s in assigned for key in (s.account, *s.aliases) if key)
        known |= {student.id: student for student in assigned}
        twins = {(without_zeros(student.id), student.name): student for student in assigned}
        students: dict[str, Student] = {}
        for student in self.rows:
            keys = (student.account, *student.aliases) if student.account else ()
            if old := next(filter(None, map(known.get, (*keys, student.id))), None):
                _, *aliases = dict.fromkeys((*old.ids, *student.ids))
                name, account = student.name or old.name, student.account or old.account
                student = Student(old.id, name, account, tuple(aliases))
            elif twin := twins.get((without_zeros(student.id), student.name)):
                raise InputError(
                    f"{self.table.name} has {student}, who looks like {twin} of this assignment. "
                    "A spreadsheet may have dropped the zeros, or the capitals may differ: "
                    "write the id as it was before."
                )
            if students.setdefault(student.id, student) is not student:
                raise InputError(
                    f"In {self.table.name}, {students[student.id].name} and {student.name} could "
                    f"each be {quoted(student.id)}. Use the same kind of roster as before."
                )
        return replace(self, rows=dict(zip(students.values(), self.rows.values(), strict=True)))


def read_roster(path: PathLike) -> Roster:
    """The students in a CSV or .xlsx file."""
    table = read_table(path, is_header=_is_header)
    header = find_header(table, _is_header)
    if header is None:
        first = next(row for row in table.rows if not is_blank(row))
        raise InputError(
            f"{table.name} has no column of student ids: it begins {quoted(', '.join(first))}. "
            "Put the headings id and name above the columns, or give Moodle's grading worksheet "
            "or Canvas's gradebook as it was downloaded. For a worksheet in a language that "
            "is not read, set Moodle to English while you download and upload it."
        )
    headings = [heading.strip() for heading in table.rows[header]]
    site, columns = _site(headings), _columns(headings)
    if site == "moodle":  # in German, "ID" heads the participants
        participant = columns["participant"]
        columns = _columns(["" if i == participant else text for i, text in enumerate(headings)])
        columns["participant"] = participant
    rows, numbers = dict[Student, list[str]](), dict[str, int]()
    for number, row in _body(table, header, columns.get("id")):
        where = f"{table.name}, row {number}"
        if not is_blank(row[len(headings) :]):
            raise InputError(
                f"{where} has {len(row)} cells under {len(headings)} headings. Put quotes around "
                'a name that holds a comma, as in "Last, First", and a heading over each column.'
            )
        if (student := _student(site, row, columns, where)) and student not in rows:
            if numbers.setdefault(student.id, number) != number:
                raise InputError(
                    f"{where}: the id {quoted(student.id)} is also in row {numbers[student.id]}. "
                    "Give each student an id of their own."
                )
            rows[student] = row
            limits.refuse_over(len(rows), limits.STUDENTS, f"students in {table.name}")
    if not rows:
        raise InputError(f"{table.name} has headings but no students. Add a row for each.")
    return Roster(site, table, headings, columns, rows, read_bytes(path))


def _columns(headings: list[str]) -> dict[str, int]:
    found, columns = list(map(comparable, headings)), {}
    for role, choices in HEADINGS.items():
        if present := [name for name in map(comparable, choices.split(",")) if name in found]:
            columns[role] = found.index(present[0])
    return columns


def _site(headings: list[str]) -> str:
    roles, found = _columns(headings).keys(), list(map(comparable, headings))
    if roles >= {"participant", "grade"} and roles & {"maximum", "scale"}:
        return "moodle"
    named = found[:2] == ["student", "id"] or {"sisloginid", "sisuserid"} & set(found)
    return "canvas" if named and "id" in found and "section" in roles else ""


def _is_header(row: list[str]) -> bool:
    return bool(_site(row) or _columns(row).keys() & {"id", "login", "email"})


def _body(table: Table, header: int, id_column: int | None) -> list[tuple[int, list[str]]]:
    """The rows under the header with their numbers, down to any total or remark at the foot."""
    headings, below = table.rows[header], enumerate(table.rows[header + 1 :], header + 2)
    body = [(number, row) for number, row in below if comparable("".join(row)) and row != headings]
    while len(body) > 1:
        top_id, last_id = (cell_text(row, id_column) for _, row in (body[0], body[-1]))
        first, *others = filter(None, map(clean_text, body[-1][1]))
        # A student named Sum has an id or a name beside it. A remark has spaces, unlike the ids.
        has_words = any(cell[0].isalpha() for cell in others)
        is_total = is_summary(first) and last_id in ("", first) and not has_words
        is_remark = " " in last_id and " " not in top_id and not others
        if not (is_total or is_remark):
            break
        body.pop()
    return body


def _student(site: str, row: list[str], columns: dict[str, int], where: str) -> Student | None:
    """The student in a row, or None for those that Canvas puts under its headings."""
    cells = {role: cell_text(row, columns.get(role)) for role in HEADINGS}
    name, first, last = cells["name"], cells["first"], cells["last"]
    # Beside a first name, a column headed Name may hold the whole name or only the last.
    has_parts = first and (last or first not in name)
    name = clean_text(f"{first} {last or name}") if has_parts else name or last
    own_id = re.sub(r"^(\d+)\.0$", r"\1", cells["id"])  # as a data frame writes a number
    ids, account = [own_id, cells["login"], cells["email"]], ""
    if site == "canvas":
        if not own_id and comparable(name) in ("", "pointspossible"):
            return None
        account, ids = f"canvas:{own_id}", [*ids, cells["sis"]]
    if site == "moodle":
        if not (number := re.search(r"\d+$", cells["participant"])):
            raise InputError(
                f"{where}: {quoted(cells['participant'])} has no participant number. "
                "Download the grading worksheet again."
            )
        account, ids = f"moodle:{number[0]}", ids if any(ids) else [number[0]]
    elif not (own_id if "id" in columns else any(ids)):
        who = quoted(name or clean_text(" ".join(row)))
        raise InputError(f"{where}: {who} has no id. Give one, or remove the row.")
    id_, *aliases = dict.fromkeys(filter(None, ids))
    if _SHORTENED.fullmatch(id_):
        raise InputError(
            f"{where}: a spreadsheet has shortened an id to {id_}. Download the roster again, "
            "or format that column as Text and type the ids in full."
        )
    return Student(id_, name, account, tuple(aliases))
