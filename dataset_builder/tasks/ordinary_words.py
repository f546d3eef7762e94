"""The words of validity and counterexample tasks.

Tests have words of their own. Within a list no two words look alike, so that a slip of the pen is not another word.
"""

from typing import NamedTuple


class WordPool(NamedTuple):
    nouns: list[str]
    verbs: list[str]


_TRAINING_NOUNS = """
    actor admiral agent announcer apprentice archivist artist auctioneer auditor babysitter backpacker baker baritone
    bishop botanist boxer brewer bricklayer broker captain caretaker carpenter cartoonist cashier chancellor chemist
    columnist comedian commuter consultant coroner cowboy dancer delegate designer dietitian dramatist driver drummer
    editor electrician envoy examiner farmer farrier fencer florist gardener geologist glazier goalkeeper goldsmith
    grocer guard guide guitarist gymnast hairdresser hiker hunter illustrator inspector interpreter inventor janitor
    jockey journalist judge juggler juror knight knitter landlord lawyer lecturer locksmith lodger logician magician
    magistrate manager mariner mayor mechanic medic mentor merchant miller monk musician navigator neighbour novelist
    orator organist pensioner philosopher physicist pilgrim porter priest printer producer professor programmer
    prosecutor publisher rancher ranger receptionist referee registrar researcher rower sailor scribe sculptor senator
    sergeant shepherd sheriff shopkeeper singer skater sommelier steward surfer surveyor swimmer tanner technician
    tenant tourist trader translator treasurer tutor tycoon typist valet veteran villager violinist voter waiter
    watchmaker weaver whaler zoologist
"""
_TEST_NOUNS = """
    abbot accountant acrobat analyst angler archer architect astronaut astronomer athlete author aviator bailiff
    banker barber barista bartender beekeeper blacksmith blogger bodyguard bookbinder builder butcher butler camper
    canoeist caterer cellist chaplain chauffeur chef cleaner clerk climber clown coach cobbler collector colonel
    composer conductor cook counsellor courier critic curator customer cyclist decorator dentist deputy detective
    diplomat director diver doctor economist engineer engraver explorer fiddler firefighter flautist forester gambler
    geographer golfer gondolier governor graduate harpist herbalist hermit historian importer innkeeper intern
    investor jester jeweller jogger kayaker librarian lifeguard linguist lumberjack machinist mason messenger milliner
    miner minister nanny narrator nomad notary nurse oboist officer optician painter paramedic passenger pharmacist
    photographer pianist pilot pirate playwright plumber poet politician potter president puppeteer reporter runner
    scholar scout secretary sentry skier smuggler soldier soprano spy storyteller student surgeon tailor taxpayer
    teacher therapist toymaker trainee traveller trumpeter umpire vegan vendor vicar vintner volunteer warden welder
    wrestler writer yodeller
"""

FOR_TRAINING = WordPool(
    _TRAINING_NOUNS.split(), ["admire", "blame", "follow", "help", "invite", "praise", "trust", "warn"]
)
FOR_TESTS = WordPool(
    _TEST_NOUNS.split(), ["advise", "call", "defend", "greet", "interrupt", "respect", "thank", "visit"]
)
