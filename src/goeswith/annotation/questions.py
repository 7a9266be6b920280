"""The profile and feedback questions, and their answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Choice:
    name: str
    text: str
    options: tuple[str, ...] = ()  # with none, the answer is typed


_UNSAID = "Prefer not to say"
_HARDNESS = ("Very easy", "Easy", "Medium", "Hard", "Very hard")

PROFILE = (
    Choice("age", "Age", ("20 or under", "21–30", "31–40", "41–50", "Over 50", _UNSAID)),
    Choice("gender", "Gender", ("Female", "Male", "Non-binary", _UNSAID)),
    Choice("country", "Country"),
    Choice(
        "occupation",
        "Occupation",
        (
            "Arts, design and media",
            "Business and finance",
            "Computing and engineering",
            "Education and science",
            "Farming, building and manufacturing",
            "Health and care",
            "Office and administration",
            "Sales and service",
            "Student",
            "Retired or not in paid work",
            "Other",
            _UNSAID,
        ),
    ),
    Choice(
        "education",
        "Education",
        (
            "Below 9th grade",
            "Some secondary school",
            "Secondary school",
            "Some college",
            "Associate degree",
            "Bachelor's degree",
            "Master's degree",
            "Professional degree",
            "Doctorate",
            _UNSAID,
        ),
    ),
    Choice(
        "shopping",
        "How often do you shop online?",
        (
            "Less than once a week",
            "1–2 times a week",
            "2–5 times a week",
            "More than 5 times a week",
            _UNSAID,
        ),
    ),
)

FEEDBACK = {
    "label": (
        Choice("finding", "How hard was it to find the bundles?", _HARDNESS),
        Choice("naming", "How hard was it to name their intents?", _HARDNESS),
    ),
    "judge": (Choice("judging", "How hard was it to judge the bundles?", _HARDNESS),),
}
