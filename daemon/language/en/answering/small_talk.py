"""Greetings, thanks and questions about Harken itself, which have true answers that a model would make up."""

import re

_MY_WORDS = (
    r"(?:me|us|this|everything|anything|(?:my|our) \w+|(?:what|everything|all) (?:i|we) say"
    r"|conversations?|audio)"
)
_ANYONE = (
    r"(?:anyone|anybody|someone|somebody|amazon|google|apple|the government|they|this (?:thing|device)|it)"
)
_VERY = r"(?:(?:so|really|very|just|a bit) )*"

_ABOUT_ITSELF = {
    "listening": rf"(?:are|do|can|is|does|when (?:are|do)) (?:you|{_ANYONE}) (?:\w+ )?(?:listen|spy"
    r"|eavesdrop)\w*"
    r"(?! to (?:music|the radio|podcasts))\b.*|(?:do|can) you (?:always )?hear (?:everything|all|us|me) .*\w"
    r"|is (?:your|the) mic\w* always on|what is (?:your|the) wake word",
    # "Can you read my list?" is a request.
    "privacy": r"(?!(?:can|will) you (?:please )?(?:read|keep|save|store|track|log)\b)"
    rf"(?:are|do|will|is|does|can|where do|how long do) (?:you|{_ANYONE})(?: else)? (?:\w+ )?"
    r"(?:record|stor|sav|keep|send|shar|sell|upload|collect|track|log|hear"
    rf"|read)\w* {_MY_WORDS}(?! (?:a|an|the) ).*(?<!hear me)"
    r"|(?:are you|am i being|is this being) record\w+"
    r"|who (?:else )?(?:can hear|is listening|hears|can see my).*"
    r"|(?:is|are|where (?:is|are|does|do)|what (?:happens to|do you do with)) (?:my|our|the|this) "
    r"(?:data|voice|recordings?|conversations?|information|audio)\b.*|.*\bprivacy(?: policy)?$"
    r"|what (?:data|information) do you (?:collect|keep|store|send|share).*|are you (?:private|secure)"
    r"|can i trust you"
    r"|(?:are|do|can) you (?:\w+ ){0,3}(?:internet|cloud|online|offline)(?: \w+)?",
    "sight": r"(?:can|do|are) you (?:see|watch|watching|film|filming) (?:me|us)"
    r"|do you have (?:a camera|eyes)",
    "identity": r"(?:who|what) (?:exactly )?are you|what is your name"
    r"|(?:what are you called|what (?:do|should) i call you)"
    r"|(?:tell me|do you have) (?:your|a) name|tell me about yourself|introduce yourself"
    r"|who am i (?:talking|speaking) (?:to|with)"
    r"|(?:are you|am i talking to|is this) (?:an? )?(?:real )?(?:robot|bot|human|person|real|alive|ai"
    r"|computer|machine"
    r"|alexa|siri|google|chat ?gpt)(?: being| or .*)?",
    "maker": r"who (?:made|built|created|programmed|designed|developed|owns|invented) you|who do you work for"
    r"|who is your (?:creator|maker|boss|developer)|wh\w+ company (?:made|makes|owns) you",
    "life": r"(?:can|will) you be my friend|do you (?:ever )?get (?:tired|bored|hungry|sad)"
    r"|how old are you|when (?:were you born|is your birthday)"
    r"|where (?:are you from|do you live|were you born)"
    r"|do you (?:have (?:any |a )?(?:feelings|body|family|kids|children|pets?|friends)|sleep|eat|dream)"
    r"|are you married",
    "taste": r"(?:what|who|which) is your (?:\w+ )?favou?rite(?: \w+){0,3}|do you have a favou?rite .+"
    r"|(?:what (?:\w+ ){0,3})?do you (?:like|love|enjoy|prefer|hate)(?! me\b)(?: .+)?",
}
_PLEASANTRIES = {
    "greeting": r"hello|hi|hey|hiya|howdy|(?:good )?(?:morning|afternoon|evening)",
    "well": r"(?:(?:hello|hi|hey|good morning) )?(?:how are you(?: doing| feeling)?|how is it going"
    r"|how are things|how (?:was|is) your day)(?: today)?",
    "thanks": r"(?:(?:ok|okay|great|perfect|cool|lovely) )?(?:(?:many )?thanks|thank you|cheers"
    r"|much appreciated|ta)"
    r"(?: (?:a lot|so much|very much|again|anyway|for (?:that|(?:your|the) help|helping)))?"
    r"(?: that is (?:all|it|great|perfect|lovely))?",
    "noted": r"(?:(?:ok|okay|oh|right|alright|good|great|cool|nice|fine|perfect|lovely|brilliant|wow|i see"
    r"|got it|fair enough|that is (?:all|it|fine)|that will be all|nothing|no worries)(?: then)? ?)+",
    "praise": r"(?:well done|good (?:job|work|girl|boy)|nice (?:1|work)|i (?:love|like) you"
    rf"|(?:you are|that (?:is|was)) {_VERY}(?:the best|great|clever|smart|funny|brilliant|amazing|helpful"
    r"|awesome|my (?:best )?friend))|(?:ha ?)+",
    "blame": rf"(?:you are|that (?:is|was)) {_VERY}(?:rubbish|useless|stupid|dumb|silly|annoying|terrible"
    r"|wrong|no help|not (?:right|helpful|what i (?:asked|said|meant|wanted)(?: for)?))|i hate you",
    "apology": r"(?:i am )?sorry (?:i|for|about) .+",
    "bored": rf"(?:i am|we are) {_VERY}bored|what (?:shall|should|can) (?:i|we) do(?: today)?",
    "quiz": r"(?:test|quiz) (?:me|us)(?: .+)?|ask (?:me|us) (?:a|some) (?:\w+ )?questions?",
    "here": r"(?:(?:hello|hi|hey) )?(?:are you (?:still )?(?:there|awake|on)|(?:can you )?hear me)",
    "afraid": rf"i am {_VERY}(?:scared|afraid|frightened) of (?:the dark|spiders|thunder|monsters)",
    "home": r"(?:i am|we are) (?:home|back)(?: again)?",
    "unasked": r"(?:yes|yeah|yep|yup|sure|no|nope)(?: please| thanks| thank you)?",
    "night": r"(?:(?:ok|okay|right|well) )?(?:good ?night|night(?: night)?)(?: then)?"
    r"(?: sleep (?:well|tight))?|sleep (?:well|tight)|sweet dreams"
    r"|(?:i am|we are) (?:going|off) to (?:bed|sleep)",
    "farewell": r"(?:(?:i am|we are) (?:off|leaving|going out|heading out)(?: out| now| to \w+)? ?)?"
    r"(?:(?:good ?)?bye(?: bye| for now)?"
    r"|see you(?: later| soon| tomorrow| tonight| (?:after|at|on) \w+)?|(?<=\w))",
}
_ADDRESS = r"(?: (?:there|h[ae]a?rk[ei]n|jarvis))*"
_PATTERNS = {
    kind: re.compile(f"(?:{each}){_ADDRESS}") for kind, each in (_ABOUT_ITSELF | _PLEASANTRIES).items()
}

_ITS_THINGS = re.compile(
    r"\b(?:the|my|our|that) (?:\w+ ){0,2}(?:timer|alarm|reminder|list|volume|calendar)s?\b"
)
_TALKS = re.compile(
    r"(?:(?:no|yes|well|actually|but) )?(?:(?:i|we|you|he|she|they|my|our|wh\w+|how|is|are|do|does|did"
    r"|have|has|can|could|would|will|tell|write|sing|say|make up|give|imagine|pretend|explain|describe"
    r"|suggest|recommend|knock knock|guess|cheer|surprise|entertain|talk|chat|happy|merry|hello|hi)\b"
    r"(?! (?:it|that|them) )"
    r"|(?:\S+ ){1,4}(?:is|are|was|were|has|had|got|went|\w\w+ed)\b"
    r"|.*\b(?:story|stories|tale|poem|riddle|rhyme|limerick|haiku|twister|fact)s?\b)"
)

ABOUT_THE_DEVICE = frozenset({"listening", "privacy", "sight"})
"""The kinds whose answer no persona may change."""


def kind_of(*readings: str) -> str:
    """Which of them a normalised request is, in any of its `readings`, or ""."""
    return next((kind for kind, each in _PATTERNS.items() if any(map(each.fullmatch, readings))), "")


def is_an_order(request: str, follows_a_tool: bool) -> bool:
    """Whether words that no tool took are still meant for one: "send the list", or "do that slower"."""
    is_about_a_tool = follows_a_tool or _ITS_THINGS.search(request)
    return bool(is_about_a_tool) and not _TALKS.match(request)
