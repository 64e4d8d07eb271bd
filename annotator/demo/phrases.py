"""The raw material of the demo's calls. The companies and products are made up."""

NAMES = {
    "PER": (
        "maria, james, priya, tom, aisha, carlos, mei, daniel, fatima, peter, sofia, ahmed, laura, "
        "kenji, grace, omar, hannah, luis, nina, victor, chloe, ravi, emma, jonas, irene, sam, "
        "olga, marcus, tessa, diego, anna, felix, zara, ben, lucy, hassan"
    ),
    "ORG": (
        "brightwell, norvik energy, calloway bank, tidewater mutual, ferrostar, oakline freight, "
        "lumen dental, quillon, harbor point insurance, veridian labs, stonebridge legal, kestrel "
        "air, maplecroft, zentrix, redfern logistics, bluecrest health, altamira, pinnock foods, "
        "corvane, westgate motors"
    ),
    "PROD": (
        "cloudvault, talkline pro, paystream, smartdesk, homehub mini, fleet tracker, netguard, "
        "invoice pilot, datapulse, shiftplanner, meetly, router max, ledger plus, safekey, "
        "printmate, voicebox premium"
    ),
    "GPE": (
        "toronto, chicago, denver, texas, new york, germany, vancouver, ohio, san diego, boston, "
        "mexico, london, florida, seattle, ireland, atlanta, phoenix, canada, new jersey, dublin, "
        "portland, spain"
    ),
}

FILLERS = ["um", "uh", "you know", "like", "i mean"]
STARTERS = ["so", "yeah", "okay so", "right", "well", "um", "uh yeah"]

GREETINGS = [
    "thanks for calling {ORG} this is {PER} how can i help",
    "good morning you've reached {ORG} my name is {PER}",
    "hello {ORG} support {PER} speaking",
    "hi there this is {PER} what can i do for you today",
]
CUSTOMER_TURNS = [
    "hi this is {PER} calling from {ORG}",
    "i work for {ORG} over in {GPE}",
    "we bought {PROD} last month and it keeps crashing",
    "i can't log in to {PROD} since the update",
    "we switched from {ORG} to {ORG} back in the spring",
    "i spoke to {PER} yesterday about the {PROD} renewal",
    "our office in {GPE} still hasn't got the invoice from {ORG}",
    "does {PROD} work with {PROD} or do i need something else",
    "my colleague {PER} is moving to {GPE} next week",
    "i got a letter from {ORG} saying the payment bounced",
    "we'd like to add ten more seats of {PROD}",
    "somebody at {ORG} told me to ring you",
    "we've been with {ORG} for about three years",
    "can you ship it to {GPE} instead",
    "it's been like that since monday morning",
    "i already tried turning it off and on again",
    "i don't have the order number in front of me",
    "how much would that be per month",
]
AGENT_TURNS = [
    "thanks {PER} let me pull up the account",
    "i can see {ORG} has two licences for {PROD}",
    "that contract was signed with {ORG} in {GPE}",
    "you'll want to reinstall {PROD} and try again",
    "i'll ask {PER} from billing to call you back",
    "we don't offer {PROD} in {GPE} just yet",
    "you'd have to take that up with {ORG} directly",
    "our team in {GPE} is looking into it",
    "is the account under {ORG} or your own name",
    "i'll send {ORG} a copy and keep {PER} in the loop",
    "the new version of {PROD} should fix that",
    "bear with me one second",
    "can you read me the last four digits",
    "i'm sorry about that it shouldn't have happened",
    "that usually takes three to five business days",
]
FAREWELLS = [
    "thanks for your help {PER} bye now",
    "great that's everything thank you",
    "perfect have a good one",
    "all right i'll wait to hear from {PER} then",
]
