"""Completes a question that leans on the last one: "when was he born?", or "and Peru?"."""

import re

from harken.daemon.language.en.answering.trivia import key_words, wanted
from harken.daemon.language.en.parsing import anaphora
from harken.daemon.language.en.parsing.inquiries import addresses_harken, bare_question

_PRONOUN = re.compile(r"(?i)\b(?:(?P<owner>his|its|their|her(?= \w))|he|she|him|her|it|they|them)\b")
_EMPTY_IT = re.compile(
    r"(?i)it (?:takes?|called|true|possible|safe|to|from \w|when|that"
    r"|(?:going to )?(?:get\w*|be) (?:dark|light))"
)
_PEOPLE_AT_LARGE = re.compile(
    r"(?<=\bdo )they (?:call\b|(?:speak|say|use|drive)\b.* in |.*\bin (?:the )?[A-Z])"
)
"""The "they" of "what do they eat in Japan?", which stands for nobody who was named."""
_ASKING_PHRASE = re.compile(r"(?i)^(?:in )?(?:how|what|which|who) \w+")
_ELLIPSIS = re.compile(
    r"(?i)(?:(?:and )?(?:what|how) about|and|(?:(?:no|sorry),? )*i (?:meant|mean|said))"
    r" (?!wh|how)(?:(?:of|in|for) )?(.+)"
)
_LAST_NAME = re.compile(r"(?<=\b(?:of|in) )(?!.* (?:of|in) ).+$")
_SUBJECT = re.compile(
    r"(?i)(?:wh\w+|how \w+|in wh\w+ \w+|what \w+) (?:is|are|was|were|did|does|do) (.+?)"
    r"(?: (?:born|die|live|end|begin|start|happen|sink|open|have|from|in|\w+ed|built|made|written))?"
)
MOST_IN_AN_ELLIPSIS = 3  # Words.


def follows_on(said: str) -> bool:
    """Whether it asks the last question again, of something else."""
    return bool(_other(said))


def in_context(said: str, last_question: str, subject: str) -> str:
    """The bare question, with what it leaves unsaid taken from the last one."""
    if other := _other(said):
        named = _LAST_NAME.search(last_question) or _SUBJECT.fullmatch(last_question)
        if named:
            start, end = named.span(named.lastindex or 0)
            return f"{last_question[:start]}{other}{last_question[end:]}"
    question = bare_question(said)
    if subject and (pronoun := _dangling(question)):
        name = f"{subject}'s" if pronoun["owner"] else subject
        return f"{question[: pronoun.start()]}{name}{question[pronoun.end() :]}"
    return anaphora.with_place(question, subject) if subject else question


def lacks_a_subject(question: str) -> bool:
    return bool(_dangling(question))


def subject_of(question: str, answer: str = "") -> str:
    """What a "he" or an "it" would stand for after this question and its short answer."""
    if wanted(question) in ("person", "thing") and answer[:1].isupper():
        return answer
    match = _SUBJECT.fullmatch(question)
    return match[1] if match else answer if wanted(question) == "place" else ""


def _other(said: str) -> str:
    match = _ELLIPSIS.fullmatch(said.strip(" ?.!"))
    other = match[1] if match else ""
    is_a_name = len(other.split()) <= MOST_IN_AN_ELLIPSIS and key_words(other)
    return other if is_a_name and not (_PRONOUN.search(other) or addresses_harken(other.lower())) else ""


def _dangling(question: str) -> re.Match[str] | None:
    """A pronoun that nothing before it in the question can stand for."""
    pronoun = _PRONOUN.search(question)
    if not pronoun or any(each.match(question, pronoun.start()) for each in (_EMPTY_IT, _PEOPLE_AT_LARGE)):
        return None
    before = _ASKING_PHRASE.sub("", question[: pronoun.start()])
    is_in_a_title = len(key_words(question[pronoun.end() :])) > MOST_IN_AN_ELLIPSIS
    return None if key_words(before) or is_in_a_title else pronoun
