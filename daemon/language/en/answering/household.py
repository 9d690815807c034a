"""Which questions are about the household, whom they name, and how its facts are said back."""

import re

from harken.daemon.language.en.parsing.cues import FUNCTION_WORDS
from harken.daemon.language.en.parsing.text import any_of, phrase
from harken.daemon.language.en.stems import content_words
from harken.daemon.language.locale import load

_WORDS = load("household")
_NAMES, _KIN = frozenset(_WORDS["names"].split()), frozenset(_WORDS["kin"].split())
_AROUND_A_NAME = FUNCTION_WORDS | set(_WORDS["around_a_name"].split())
_THINGS = "|".join(_WORDS["things"].strip().splitlines())

_ASKS = r"(?:wh\w+|how|is|are|am|was|were|do|does|did|has|have|had|will)\b"
_FRAME = re.compile(
    r"^(?:do you (?:know|remember)|tell me|remind me(?= wh| how)|any idea|what do you know about) "
)
_SEEKS_ADVICE = re.compile(
    r"\b(?:how|where|what|which|when)(?: \w+){0,3} (?:do|can|could|should|would|shall) (?:i|we|you) "
    r"(?!(?:live|work|owe|have(?! to)|keep|know|like|weigh|usually|take the bins)\b)"
    r"|^why (?:is|are|do|does|will)\b|^(?:do|will) (?:i|we) need (?:an?|to)\b|\bif (?:i|we|my)\b|\bshould\b"
    r"|\b(?:good|best|nice)\b(?! friend)|\b(?:for|near) me$"
    r"|^who (?:wrote|sang|sings|played|directed|said|starred)\b"
    r"|\bour (?:solar system|galaxy|planet|sun|moon|universe|bod(?:y|ies)|brains?)\b|\bmean$"
    r"|\b(?:song|movie|film)\b"
    r"|^(?:how|why|when|where) (?:do|did) we (?:\w+$|(?:land|go) (?:on|to) the moon)"
)
_OURS = phrase(
    rf"my|our|mine|(?:did|do|have|had|am|was|were|are|will) (?:i|we)|(?:where|what|when|who) (?:i|we)"
    rf"|(?<!your )(?<!'s )(?:{_WORDS['kin_by_name']})(?:'s)?(?! of\b)"
    rf"|the (?:\w+ )?(?:{_THINGS})(?:'s)?(?! (?:invented|made|of|in the|called the))"
    r"|(?:in stock|for (?:dinner|tea|supper|lunch)|(?:bin|trash|recycling) day|(?:at )?home(?: yet)?)$"
    r"|in the (?:fridge|freezer|cupboard|pantry|shed|garage|drawer)$"
    r"|\w+'s (?:\w+ size|phone number|address|email|password|teacher|appointment|bedtime|wifi|locker)"
)
_ITS_WORK = re.compile(
    r"(?:did|has|have|is|are|was|were|why did|how did) (?:it|that|they|(?:all )?the (?:\w+ )?"
    r"(?:tests?|build|backup|job|task|print|deploy\w*|download|update|script|command)) (?:\w+ )?"
    r"(?:pass|fail|finish|work|succe|done|complete|go|run|ok|green)\w*(?: \w+)?"
    r"|what (?:failed|went wrong|(?:was|did) the (?:\w+ )?(?:result|error|notification|message|reminder"
    r"|task)(?: say)?)"
)
_ABOUT_THE_WORLD = phrase(
    r"invented|discovered|origin|history|in (?:the bible|1\d\d\d)|called|work$|made|last|keep|can"
)
_ASKING_WORDS = content_words(
    "know remember tell time day date last many much long often ago say said come coming get go put leave"
    " left pass fail finish work succeed done complete run ok green went wrong result error"
    " notification message"
)
_ABOUT_ONESELF = re.compile(
    rf"(?:by the way |actually )?(?:(?:my|our) (?:\w+(?:'s)? ){{0,2}}"
    r"(?:name|birthday|anniversary|address|postcode|zip code|number|size|blood type|favou?rite \w+(?: \w+)?)"
    r"(?: is|'s) (?!not\b|what\b|wrong\b|coming\b|soon\b)\S+.*"
    rf"|my (?:{any_of(_KIN)}|dog|cat) is (?:called|named) \w+"
    rf"|(?:(?:my|our) (?:{any_of(_KIN)}|dog|cat)|{any_of(_NAMES | _KIN)})"
    r"(?: is allergic to|'s (?:birthday|blood type|shoe size|favou?rite \w+) is(?! coming| soon| not)) \w+.*"
    r"|i am (?:allergic to \w+.*|called \w+|\d+ years old|(?:an? )?(?:vegetarian|vegan|diabetic|left handed))"
    r"|i (?:live (?:in|at|on)|was born (?:in|on)|work (?:as|at)) (?!fear|hope|it\b)\w+.*"
    r"|(?:the|my|our) (?:\w+ )?(?:keys?|passports?|tickets|charger|torch|glasses|wallet|purse) (?:is|are)"
    r" (?:now )?(?:in|under|behind) (?:the|my|our) [a-z ]+"
    r"|call me (?!an? |at |in |back|later|when|tomorrow|maybe|crazy|on )\w+)"
)
_TO_REMEMBER = re.compile(
    r"(?:remember|do not forget|keep in mind) (?!.*\b(?:(?:have|has|need|needs|got|want) to|must|should)\b)"
    r"(?:(?:i|we) \w+ \S+|(?!(?:that|to|wh\w+|how|this|it|if|me) )(?:\S+ ){1,5}(?:is|are|was|has|had|likes"
    r"|lives|takes|took) \S+).*"
)
_AFTERTHOUGHT = (
    r"(?:,? (?:so|and|please|can you|could you|will you))*"
    r",? (?:remember|do(?:n't| not) forget) (?:that|this|it)(?:,? (?:for me|please))*"
)
_REMEMBER_THAT = re.compile(
    rf"(?!{_ASKS}|remind |(?:i|we) (?:can|will|did|do)\b)(?:\S+ ){{2,}}\S+{_AFTERTHOUGHT}"
)
_BEFORE_A_FACT = re.compile(
    r"^(?:.*?\b(?:remember|forget|in mind)[,:]? +|.*?(?=\b(?:call me)\b)"
    r"|(?:(?:by the way|actually|oh|ok|okay|and|so|well|hi|hello|hey|please|jarvis|harken)\W+)+)",
    re.IGNORECASE,
)
_ONCE_MORE = re.compile(r"(?:(?:tell|give) (?:me|us) |do |got )?(?:another(?: 1)?|1 more|a different 1)")
_OWN_NAME = re.compile(
    r"(?:my name(?: is|'s)|i(?: am|'m) called|(?:you can )?call me) (\S+(?: \S+)?)", re.IGNORECASE
)
_ASKS_OWN_NAME = re.compile(r"who (?:am i|i am)|what (?:am i|i am) called|what (?:do|should) you call me")

_FIRST_PERSON = re.compile(
    r"\b(?:I am|I was|I'm|I've|I'll|I'd|I|we're|we|myself|my|mine|me|our|us)\b", re.IGNORECASE
)
_SECOND_PERSON = {
    "i am": "you are",
    "i was": "you were",
    "i'm": "you're",
    "i've": "you've",
    "i'll": "you'll",
    "i'd": "you'd",
    "we're": "you're",
    "myself": "yourself",
    "my": "your",
    "our": "your",
    "mine": "yours",
}
_MAY_BE_QUOTED = re.compile(r"\b(?:is|are|was|said|says|called)\b(.*)", re.IGNORECASE)
_THIS_MOMENT = re.compile(r",? ?\b(?:just now|right now|a (?:moment|minute|second) ago)\b", re.IGNORECASE)
_FLEETING = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|ago|earlier|(?:I|we)(?:'ve| have)? just"
    r"|(?:this|last|next) (?:morning|afternoon|evening|night|week|weekend|month|year))\b",
    re.IGNORECASE,
)
_WHERE = r"in|on|at|under|behind|inside|by|next to|upstairs|downstairs"
_HAS_ONE_VALUE = re.compile(
    rf"(?P<thing>.+?) (?:is|are) (?:now |back )?(?:{_WHERE})\b(?! (?:\d|\w+days?\b))"
    r"|(?:i|we) (?:have )?(?P<parked>parked)(?: (?:the|my|our) car)?(?= (?:in|on|at|by|near|outside)\b)"
    r"|(?P<value>.*\b(?:size|password|passcode|code|pin|combination|name|birthday|anniversary|address|height"
    r"|weight|teacher|bedtime|blood type|number|favou?rite \w+)) is\b(?! (?:not|also)\b)"
)
_ONE_OF_SEVERAL = re.compile(r"^(?:there|it|an?|some|1|another|he|she|they)\b|\b(?:also|too|as well)\b")


def asks_about_it(request: str) -> bool:
    """Whether a normalised request asks about the household's own people, things or events."""
    bare = _FRAME.sub("", request)
    if asks_about_its_work(bare) or _ASKS_OWN_NAME.fullmatch(bare):
        return True
    if (bare == request and not re.match(_ASKS, bare)) or _SEEKS_ADVICE.search(bare):
        return False
    if _named_in(bare):
        return True
    is_personal = phrase("my|our|i|we").search(bare)
    return bool(_OURS.search(bare) and (is_personal or not _ABOUT_THE_WORLD.search(bare)))


def asks_what_was_done(request: str) -> bool:
    """ "What did we eat on Sunday?" names a day, and is no question for the clock."""
    return bool(re.match(r"(?:what|where|who) did (?:i|we) |did (?:i|we) ", request))


def asks_about_its_work(request: str) -> bool:
    """Whether it asks how a tool or a task has just fared."""
    return bool(_ITS_WORK.fullmatch(request))


def may_be_elsewhere(question: str) -> bool:
    """Whether a calendar or an account might hold the answer. Where, who and when are simply told."""
    return not _FRAME.sub("", question).startswith(("where", "who", "when"))


def asks_for_another(request: str) -> bool:
    return bool(_ONCE_MORE.fullmatch(request))


def states_a_fact(request: str) -> bool:
    """Whether it is a lasting fact about the speaker, such as a name, or a statement after "remember"."""
    return any(each.fullmatch(request) for each in (_ABOUT_ONESELF, _TO_REMEMBER, _REMEMBER_THAT))


def as_a_fact(said: str) -> str:
    """Such a statement without its opening, and with a name always told in the same words."""
    fact = re.sub(rf"[.!;]?{_AFTERTHOUGHT}\W*$", "", said, flags=re.IGNORECASE)
    fact = _BEFORE_A_FACT.sub("", fact, count=1).strip(" .!")
    name = _OWN_NAME.fullmatch(fact)
    return f"my name is {name[1].title() if name[1].islower() else name[1]}" if name else fact


def as_a_search(question: str) -> str:
    """What to look for among the facts."""
    bare = _FRAME.sub("", question)
    return "what is my name" if _ASKS_OWN_NAME.fullmatch(bare) else bare


def subject_words(question: str) -> set[str]:
    """The stems that say what a question is about, without those that only ask."""
    return content_words(question) - _ASKING_WORDS


def is_about_another(question: str, fact: str) -> bool:
    """Whether a fact is about someone other than the person whom the question asks about."""
    asked, told = _people(question), _people(fact)
    words = set(re.findall(r"\w+", fact.lower()))
    if asked:
        return not all(_kin(each) in map(_kin, words) for each in asked)
    is_my_own = re.search(r"\b(?:my|am i|i am)\b", question, re.IGNORECASE)
    # "My son's name" is not my name, but "my bike is at Tom's" is about my bike.
    owner = re.match(r"(?:(?:my|our) )?(\w+)", fact.lower())
    return bool(is_my_own and owner and owner[1] in told)


def to_the_speaker(fact: str) -> str:
    """ "Your name is Dana" for "my name is Dana". Where that might change its sense, it is left as it is."""
    rest = _MAY_BE_QUOTED.search(fact)
    is_plain = not (rest and re.match(r"\W*(?:I|my|me|we|our|us|mine)\b", rest[1], re.IGNORECASE))
    if not (_FIRST_PERSON.match(fact) and is_plain) or re.search(r'\byour?\b|"|\b[A-Z]\w+ I\b|\bUS\b', fact):
        return fact
    return _FIRST_PERSON.sub(lambda word: _SECOND_PERSON.get(word[0].lower(), "you"), fact)


def dated(fact: str, time: str, day: str) -> str:
    """The fact with the time of its telling, if "just now" or "today" would otherwise go stale."""
    if (timeless := _THIS_MOMENT.sub("", fact).strip(" ,")) and timeless != fact:
        return f"{timeless} at {time} on {day}"
    return f"{fact}, as told at {time} on {day}" if _FLEETING.search(fact) else fact


def settles(fact: str) -> tuple[str, ...]:
    """What a fact gives the one value of, such as where the key is, so that a later one replaces it.

    It is empty for the rest: an allergy or a liking does not replace another.
    """
    text = " ".join(re.findall(r"[\w']+", fact.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")))
    if _ONE_OF_SEVERAL.search(text) or not (found := _HAS_ONE_VALUE.match(text)) or not found.lastgroup:
        return ()
    words = (word for word in found[found.lastgroup].split() if word not in ("the", "new", "our"))
    return (found.lastgroup, *words)


def _kin(word: str) -> str:
    return str(_WORDS["same_kin"].get(word, word))


def _people(text: str) -> set[str]:
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    owners = set(re.findall(r"(\w+)'s\b", text)) - FUNCTION_WORDS
    return owners | (set(re.findall(r"\w+", text)) & (_NAMES | _KIN))


def _named_in(request: str) -> bool:
    """Whether a common first name stands alone, as a famous person's seldom does."""
    words = ["", *request.split(), ""]
    return any(
        word.removesuffix("'s") in _NAMES
        and (not before or before in _AROUND_A_NAME - {"the", "a", "of"})
        and (word.endswith("'s") or not after or after in _AROUND_A_NAME - {"the", "of", "and"})
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )
