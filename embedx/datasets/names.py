"""What column names suggest."""

import re
import unicodedata

# Words of column names, the strongest hint first.
_SETS = "homework assignment worksheet devoir basket invoice cart transaction receipt playlist orderid"
_STUDENTS = (
    "student students pupil learner eleve etudiant alumno alumna estudiante aluno aluna alunno studente schuler "
    "leerling elev uczen ogrenci siswa ученик студент учащ учень μαθητ תלמיד طالب छात्र 学生 學生 学号 "
    "學號 学籍 生徒 학생 학번"
)
_NAMES = "фио фамилия 姓名 氏名 성명"  # of people only
HINTS = {
    "set": _SETS,
    "student": _STUDENTS,
    "group": f"{_SETS} session {_STUDENTS} user customer order",
    "private": f"{_STUDENTS} {_NAMES} user username customer author surname lastname firstname fullname prenom email "
    "mail phone uid participant respondent candidate child kid employee patient member person matricule",
    "person": f"{_STUDENTS} {_NAMES} name nom surname prenom email user id",
    "class": "class classe group groupe year age section",
    "total": "total sum average mean moyenne overall final rank",
    "item": "exercise exercice ejercicio exercicio esercizio aufgabe opgave zadanie item question qid problem "
    "content product sku stock article song task задани задач вопрос 题目 題目 問題 문제",
    "order": "timestamp time datetime date datum fecha step position log seq order",
    "name": "name title label description nom titre",
    "tags": "tags tag labels keywords skills topics",
    "outcome": "correct correctly outcome result right score mark note success punkte",
    "level": "level grade year niveau difficulty",
    "when": "week semester term lesson",
    "part": "part section skill chapter topic category subject unit",
}
BARE_NAMES = [{word} for word in ("name", "nom", "nombre", "nome", "naam")]  # a person's or a thing's
_STEMS = {hint for hints in HINTS.values() for hint in hints.split() if not hint.isascii()}  # found inside words too


def hinted(columns: list[str], role: str) -> list[str]:
    """The columns whose names suggest the role, the likeliest first."""
    words = {column: name_words(column) for column in columns}
    words = {column: own - {"unit"} if "price" in own else own for column, own in words.items()}
    found = [column for hint in HINTS[role].split() for column in columns if hint in words[column]]
    return sorted(dict.fromkeys(found), key=lambda column: bool(words[column] & {"type", "elapsed", "prior"}))


def names_people(column: str) -> bool:
    return bool(hinted([column], "private"))


def name_words(name: str) -> set[str]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", plain)}
    words |= set() if name.isascii() else {stem for stem in _STEMS if stem in name.casefold()}
    people = HINTS["private"].split()
    words |= {stem for word in words if (stem := re.sub("(s|s?id|name|ren)$", "", word)) in people}  # pupils, userid
    words |= {f"{word}name" for word in words & {"first", "last", "full"} if "name" in words}
    # An order's ID names a basket, while a bare "order" is a position.
    return words | {"orderid"} if "order" in words and words & {"id", "no", "number"} else words
