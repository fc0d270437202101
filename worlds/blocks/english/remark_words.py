"""The words by which `remarks` judges a phrase that names no block."""

from __future__ import annotations


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FUNCTION_WORDS = _words("""
    the a an this that these those my our your their its i me we us you it they them there myself
    yourself is are am be been being do does have has having got get can let to of in on at for from
    with by about after as like and but so because since up out over into what which how who all
    each every any one another both more very too own
    """)
# These may stand at either edge with no comma.
INTERJECTIONS = _words("""
    ok okay alright right so well oh ah aha yes yeah yep yup hey hi hello yo and but now then next
    sorry please kindly thanks cheers cool wait look listen um uh er hmm huh wow ugh omg nb ps lmao
    fwiw bruh fr ngl hehe whoa yay damn phew gosh aye oops lol haha btw fyi anyway anyways also plus
    just here today again though still already currently meanwhile however besides therefore
    moreover furthermore first second third dude bro man mate guys sir robot asap quick good great
    nice fine indeed overall
    """)
SOURCES = _words("""
    picture diagram figure image drawing photo photograph slide screen board whiteboard display
    monitor sensor camera reading observation scan scanner data note view feed log map system
    telemetry vision inspection check handout worksheet sheet illustration sketch video snapshot
    detector lidar output printout chart window viewer simulator frame readout measurement
    """)
# Verbs and nouns are listed in their base forms.
HARMLESS = (
    FUNCTION_WORDS
    | INTERJECTIONS
    | SOURCES
    | _words("""
    see know notice observe remember recall remind mind realize realise recognize understand find
    learn discover establish spot watch attention pay eye ear glance peek focus concentrate show
    reveal demonstrate illustrate detect identify locate track measure register confirm verify
    double-check recheck examine inspect sense hear point mention stress emphasize emphasise repeat
    recap review summarize summarise sum conclude clarify explain describe add announce inform
    advise warn admit record report acknowledge copy roger follow ask wonder agree promise swear
    trust assure guarantee appreciate bear keep take give make go come move turn work help start
    begin continue proceed resume finish complete accomplish achieve succeed wrap warm settle gather
    hold hang stand use try handle manage happen hurry meet read write label build create arrange
    prepare introduce study solve practise operate run relax join share save receive forgive bother

    hint clue fact tip reminder update correction info information news thing rule detail status
    alert warning caution notification message reference result answer reply response comment remark
    truth question query quiz test exam example instance exercise problem puzzle game task job
    lesson class course homework practice assignment lab demo demonstration experiment activity page
    chapter section topic subject number item entry line list bit piece part step stage phase round
    session scene scenario world setup set-up state case situation configuration arrangement layout
    structure environment position location place site area zone cell station side front view sight
    simulation model stack tower pile block workspace workbench bench room classroom moment minute
    morning afternoon evening present starter addition order matter english summary conclusion
    description analysis evidence discovery knowledge reality spoiler surprise favor favour pardon
    excuse apology thank welcome greeting congratulation dear deal self everyone everybody anyone
    anybody someone somebody folk people kid child team group friend buddy operator agent arm
    gripper machine computer interface program software control controller unit hand care trouble
    success total affirmative attempt cycle shift progress change action operation placement execute
    rest interest curiosity perspective angle priority trick catch reason clarity context safety
    quiet silence one two three four five six seven eight nine ten twice double meantime

    sure certain confident positive true correct accurate obvious plain evident visible aware able
    worth important key main crucial critical useful helpful handy interesting curious funny simple
    easy tricky short brief small little big new current latest recent given same usual last final
    extra additional bonus perfect excellent brilliant awesome neat lovely wonderful happy glad
    proud kind friendly honest exact precise specific particular careful safe gentle slow fast
    steady close closer fair real actual visual live urgent fresh official successful stable fun
    basic general further whole ready done ahead along around back down forward together over pretty
    quite much enough yet
    """)
)
# An adverb is also harmless if it shares its main sense with one of these.
ADVERBS = _words("""
    firmly securely safely steadily stably solidly snugly tightly neatly tidily nicely evenly flatly
    gently softly lightly carefully cautiously slowly quickly quietly calmly comfortably happily
    proudly peacefully precariously delicately perfectly precisely exactly properly simply kindly
    obviously plainly visibly absolutely totally entirely surely undoubtedly truly centrally
    physically literally clearly definitely certainly actually really honestly frankly seriously
    basically luckily fortunately unfortunately sadly thankfully interestingly surprisingly oddly
    importantly notably naturally incidentally additionally similarly likewise consequently finally
    lastly firstly secondly thirdly closely successfully correctly specifically annoyingly
    conveniently patiently innocently awkwardly fully positively presently immediately somehow
    """)
# These tell of what is wanted, so they sit well only with a command.
GOALS = _words("""
    goal required aim objective target mission end want need must should desired plan challenge
    eventually
    """)
FORWARD = GOALS | _words("will would could shall time before afterwards release go instead")

DOUBTFUL = _words("""
    no not never none nothing nobody neither nor nope nah hardly scarcely barely rarely seldom
    without except unless if whether when whenever once until or else otherwise only than may might
    maybe perhaps possibly probably likely unlikely supposedly allegedly reportedly hypothetically
    theoretically ideally hopefully nearly almost partly partially half halfway roughly virtually
    practically sometimes often usually normally occasionally temporarily briefly indirectly loosely
    mentally sideways was were had did used ago earlier formerly previously originally soon shortly
    yesterday tomorrow later old former previous past future other opposite reverse contrary versa
    backwards inverse wrong false untrue incorrect bad worst fake alleged supposed imaginary
    hypothetical possible impossible illegal forbidden missing absent dangerous say said think
    thought believe guess suppose assume wish hope dream according provided luck odds fool kidding
    prob idk jk psych sike lose stop skip scratch forget ignore disregard undo swap switch flip
    option alternative top bottom above below under underneath beneath between middle near beside
    behind inside outside against off table floor ground desk clear free cover something anything
    """)
# A word is also doubtful if it is a kind of one of these senses, numbered as in WordNet 3.0.
DOUBTFUL_SENSES = {
    "n": (
        *(("falsehood", 1), ("misconception", 1), ("mistake", 1), ("joke", 1), ("deceiver", 1)),
        *(("imagination", 1), ("fiction", 1), ("hypothesis", 2), ("nonsense", 1), ("color", 1)),
        *(("prohibition", 2), ("misfortune", 1), ("failure", 1), ("rumor", 1)),
    ),
    "v": (
        *(("imagine", 1), ("pretend", 1), ("deny", 1), ("refuse", 1), ("forbid", 1), ("avoid", 1)),
        *(("prevent", 1), ("cancel", 1), ("fail", 1), ("destroy", 1), ("doubt", 1), ("joke", 1)),
    ),
}
# Words for ideas, sayings and times can take a claim back, as those for things and deeds cannot.
ABSTRACT = {
    "n": (("cognition", 1), ("communication", 2), ("measure", 2)),
    "v": (("think", 3), ("communicate", 2), ("express", 2), ("desire", 1), ("make", 3)),
}
HARMLESS_NOUNS = (("person", 1), ("electronic_equipment", 1), ("detector", 1))
HARMLESS_ADJECTIVES = (("good", 1), ("important", 1), ("easy", 1), ("extraordinary", 1))
