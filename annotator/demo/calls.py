"""Synthetic calls for the Calls page: a program joins model-written lines."""

import random
from collections.abc import Iterator

from annotator.demo.phrases import NAMES
from annotator.models import Project
from annotator.services.insights import analyses
from annotator.services.insights.calls import contents_of, import_calls
from mlcore.insights.calls import Call, Turn

CATEGORIES = {
    "billing": "Invoices, charges, payments and refunds.",
    "technical support": "Faults, crashes, error messages, passwords and trouble logging in.",
    "delivery": "Parcels, couriers, late or damaged shipments, and delivery addresses.",
    "sales": "Quotes, prices, upgrades, extra licences and new contracts.",
    "cancellation": "Ending a subscription or contract, and notice periods.",
}
# For each reason to ring: ways to say it, then the agent's and the customer's lines in turn.
STORIES = [
    (
        "i was charged twice for {PROD} and i want a refund"
        " | i'd like a refund because there is a double charge on my invoice",
        "can you read me the invoice number | it's 4471 and the double charge is dated the third"
        " | i see the duplicate payment so the refund goes back to your company card",
    ),
    (
        "i can't log in to {PROD} and i need a password reset"
        " | could you reset my password because the login page keeps rejecting it",
        "do you see an error message | the error message says the security code has expired"
        " | i've sent a reset link to your work email",
    ),
    (
        "i'm calling about a late delivery to our office in {GPE}"
        " | i want to know where my parcel is because the delivery is late",
        "do you have the tracking number | yes and the tracking page says it's at the depot"
        " | the courier had the wrong delivery address so i've corrected it",
    ),
    (
        "i'd like a quote for ten more licences of {PROD}"
        " | we need extra licences so could you send me a quote",
        "would an annual contract suit you | only if there is a volume discount"
        " | the annual contract has a volume discount and i'll put it in the quote",
    ),
    (
        "i want to cancel our {PROD} subscription | i need to cancel my subscription please",
        "may i ask why you are leaving | the monthly price went up and {ORG} is cheaper"
        " | your notice period is thirty days so the subscription ends next month",
    ),
]
HELLOS = ["hi how are you", "good morning", "hello there how's your day going"]
GOODBYES = ["great thanks so much", "thank you have a good day", "lovely thanks bye now"]


def add_demo_calls(project: Project) -> None:
    import_calls(project, contents_of(list(generate(40))))
    analyses.launch(project, categories=CATEGORIES)


def generate(count: int) -> Iterator[Call]:
    rng = random.Random(0)
    for number in range(1, count + 1):
        reasons, story = rng.choices(STORIES, weights=[5, 4, 3, 2, 2])[0]
        lines = [
            "good morning thanks for calling",
            rng.choice(HELLOS),
            "this is {PER} speaking what can i do for you",
            rng.choice(reasons.split(" | ")),
            *story.split(" | "),
            rng.choice(GOODBYES),
            "you're welcome goodbye",
        ]
        names = {label: rng.choice(own.split(", ")) for label, own in NAMES.items()}
        speakers = ("agent", "customer")
        turns = [Turn(line.format(**names), speakers[n % 2]) for n, line in enumerate(lines)]
        yield Call(f"synthetic-{number:02}", turns)
