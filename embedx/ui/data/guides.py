"""The plain question that opens each recipe, and its template."""

from dataclasses import dataclass
from typing import IO

from embedx.ui.widgets import download


@dataclass(frozen=True)
class Guide:
    question: str
    answer: str
    template: str


GUIDES = {
    "sequences": Guide(
        "Does each row name one exercise, question or product?",
        "embedx learns which items go together, from the homework, student or basket that they share.",
        "homework,exercise,name,level,part\n"
        "week 1,E1,Add: numbers,6,Numbers\nweek 1,E2,Subtract: numbers,6,Numbers\n"
        "week 2,E2,Subtract: numbers,6,Numbers\nweek 2,E3,Add: durations,6,Measures\n"
        "week 3,E3,Add: durations,6,Measures\nweek 3,E4,Convert: areas,7,Measures\n",
    ),
    "interactions": Guide(
        "Is each row a student's answer, right or wrong?",
        "embedx learns from each student's answers in order. Every tag gets a vector, and so does any new question.",
        "student,date,question,tags,correct\nS1,2026-01-12,Q1,add numbers,1\nS1,2026-01-13,Q2,add durations,0\n"
        "S1,2026-01-14,Q3,subtract durations,\nS2,2026-01-12,Q1,add numbers,0\nS2,2026-01-15,Q3,subtract durations,1\n",
    ),
    "results": Guide(
        "Did everyone do the same exercises, as in a gradebook?",
        "Exercises are alike when the same students got them right.",
        "student,Fractions,Decimals,Angles,Triangles\nS1,18,17,8,9\nS2,7,9,16,15\nS3,12,11,,13\nS4,19,20,14,12\n",
    ),
    "tags": Guide(
        "Does each row have several tags?",
        "embedx learns which tags go together, which gives a map of tags.",
        "question,tags\nQ1,add|numbers\nQ2,add|durations\nQ3,subtract|durations|word problem\n",
    ),
    "text": Guide(
        "Does your file hold written text?",
        "embedx learns which words are used alike. Each line or row is a sentence.",
        "text\nAdd the two fractions and simplify the result.\nSubtract the two fractions and check the result.\n"
        "Draw the triangle and measure its angles.\n",
    ),
    "documents": Guide(
        "Do you want to compare whole texts, such as questions?",
        "Each row gets a place on the map, and you can search the rows with a sentence.",
        "title,body,part\nAdding fractions,How do I add a half and a third?,Numbers\n"
        "Subtracting fractions,How do I take a third from a half?,Numbers\n"
        "Angles of a triangle,Why do the angles make a straight line?,Geometry\n",
    ),
}


def template_button(kind: str) -> None:
    def write(file: IO[bytes]) -> None:
        file.write(GUIDES[kind].template.encode())

    download("Download a template", f"{kind}_template.csv", write, key=f"template_{kind}", type="tertiary")
