"""Puts the words of a sum into Python's notation. Nothing is computed here."""

import ast
import re

from harken.daemon.language.en.parsing.text import Replacement, phrase, rewrite

LAST_RESULT = "ans"
"""Stands for the result of the sum before, as on a calculator."""

_N = rf"({LAST_RESULT}|pi|-?\d[\d.]*|\([^()]*\)|\w+\([^()]*\))"
_LIST = r"(-?[\d.]+(?: (?:and )?-?[\d.]+)+)"


def _joined(numbers: str, operator: str) -> str:
    return f" {operator} ".join(numbers.replace("and ", "").split())


def _share(match: re.Match[str]) -> str:
    return f"1/{ {'half': 2, 'quarter': 4}.get(match[1], match[1][0]) }"


_IN_ORDER: list[tuple[str, Replacement]] = [
    (r"(?:an? |^)(half|quarter|[3-9](?:rd|th))(?= (?:plus|minus|times|divided)\b|$)", _share),
    (r"the|an?|dollars?|pounds|euros?|bucks|together|up(?! by)|raised(?! by)|ways|bill|price", ""),
    (r"0+(\d[\d.]*)", r"\1"),
    (r"(-?[\d.]+)/(\d+)", r"(\1/\2)"),
    (r"\( ([^()]*) \)", r"(\1)"),
    (rf"(?:square root|sqrt)(?: of| for)? {_N}", r"sqrt(\1)"),
    (rf"cubed? root(?: of)? {_N}", r"cbrt(\1)"),
    (rf"([1-9]\d*)(?:th|rd) root of {_N}", r"\2 ** (1/\1)"),
    (rf"root(?: of)? {_N}", r"sqrt(\1)"),
    (rf"factorial(?: of)? {_N}|{_N} factorial", r"factorial(\1\2)"),
    (r"(-[\d.]+)(?= (?:squared?|cubed|to)\b)", r"(\1)"),
    (rf"square(?: of)? {_N}|{_N} (?:squared?|to second(?: power)?)", r"\1\2 ** 2"),
    (rf"cube(?: of)? {_N}|{_N} cubed", r"\1\2 ** 3"),
    (r"to (?:power (?:of )?)?(\d+)(?:st|nd|rd|th)(?: power)?|to (\d+) power", r"** \1\2"),
    (r"(?:to )?power(?: of)?|\^", "**"),
    (rf"{_N} is what percent(?:age)? of {_N}", r"\1 / \2 * 100"),
    (rf"(?:what )?percent(?:age)? of {_N} is {_N}", r"\2 / \1 * 100"),
    (rf"(?:what )?percent(?:age)? is {_N} (?:out )?of {_N}", r"\1 / \2 * 100"),
    (rf"{_N} (?:out of|over) {_N} (?:as|in) percent(?:age)?", r"\1 / \2 * 100"),
    (rf"{_N} as percent(?:age)? of {_N}", r"\1 / \2 * 100"),
    (
        rf"percent(?:age)? (?:change|increase|decrease|difference) (?:is )?(?:from|between) {_N} (?:to"
        rf"|and) {_N}",
        r"(\2 / \1 - 1) * 100",
    ),
    (
        rf"(?:take )?{_N} percent (?:off(?: of)?|less than|(?:discount|decrease) (?:on|from|off))(?:"
        rf" from)? {_N}",
        r"\2 * (1 - \1 / 100)",
    ),
    (rf"(?:take|subtract) {_N} percent (?:away )?from {_N}", r"\2 * (1 - \1 / 100)"),
    (rf"{_N} percent (?:more than|increase on|on top of) {_N}", r"\2 * (1 + \1 / 100)"),
    (rf"add {_N} percent(?: tip| tax| vat)? (?:to|on|onto) {_N}", r"\2 * (1 + \1 / 100)"),
    (rf"(?:decrease|reduce|discount) {_N} by {_N} percent", r"\1 * (1 - \2 / 100)"),
    (rf"increase {_N} by {_N} percent", r"\1 * (1 + \2 / 100)"),
    (rf"{_N} (?:with|after|at) {_N} percent (?:off|discount)", r"\1 * (1 - \2 / 100)"),
    (
        rf"{_N} (?:minus|less|-|take(?: away| off)?|subtract|(?:decreased|reduced|discounted) by) {_N}"
        rf" percent(?: off| discount)?(?! of)",
        r"\1 * (1 - \2 / 100)",
    ),
    (
        rf"{_N} (?:plus|\+|add|with|including|(?:increased|up|raised) by) {_N} percent(?: tip| tax|"
        rf" vat)?(?! of)",
        r"\1 * (1 + \2 / 100)",
    ),
    (rf"tip (?:on|for) {_N} at {_N} percent", r"\2 / 100 * \1"),
    (
        rf"{_N} (more|less) than {_N}",
        lambda match: f"{match[3]} {'+' if match[2] == 'more' else '-'} {match[1]}",
    ),
    (rf"(?:increase {_N}|{_N} increased) by", r"\1\2 +"),
    (rf"(?:(?:decrease|reduce) {_N}|{_N} (?:decreased|reduced)) by", r"\1\2 -"),
    (r"percent (?:tip |tax |vat )?(?:of|on|for)", "/ 100 *"),
    (r"percent", "/ 100"),
    (rf"(?:half|halve)(?: of)? {_N}|{_N} (?:halved|in half)", r"\1\2 / 2"),
    (rf"quarter of {_N}", r"\1 / 4"),
    (rf"(\d+)(?:rd|th) of {_N}", r"\2 / \1"),
    (r"(\(\d+/\d+\)) of", r"\1 *"),
    (rf"(?:double|twice)(?: of)? {_N}|{_N} doubled", r"\1\2 * 2"),
    (rf"triple {_N}|{_N} tripled", r"\1\2 * 3"),
    (rf"quadruple {_N}", r"\1 * 4"),
    (rf"(?:sum|total|add|adding)(?: of)? {_LIST}", lambda match: _joined(match[1], "+")),
    (rf"(?:product|multiply|multiplying)(?: of)? {_LIST}", lambda match: _joined(match[1], "*")),
    (
        rf"(?:average|mean) of {_LIST}",
        lambda match: f"({_joined(match[1], '+')}) / {_joined(match[1], '+').count('+') + 1}",
    ),
    (rf"add(?:ing)? {_N} (?:to|with) {_N}", r"\1 + \2"),
    (rf"(?:subtract(?:ing)?|take(?: away)?) {_N} (?:away )?(?:from|off(?: of)?) {_N}", r"\2 - \1"),
    (rf"{_N} (?:subtracted|taken(?: away)?) from {_N}", r"\2 - \1"),
    (rf"difference (?:between|of) {_N} and {_N}", r"\1 - \2"),
    (rf"multiply(?:ing)? {_N} (?:by|with|times) {_N}", r"\1 * \2"),
    (rf"remainder (?:of|when) {_N} (?:is )?divided by {_N}", r"\1 % \2"),
    (rf"(?:divide|dividing|split|quotient of) {_N} (?:(?:by|between|into|in|and) )?{_N}", r"\1 / \2"),
    (rf"times (?:does|do|can) {_N} (?:go|fit) (?:into|in) {_N}", r"\2 / \1"),
    (r"(?:and )?(?:plus|add(?:ed)?(?: to)?)|and(?= -?\d)", "+"),
    (r"(?:and )?(?:minus|less|subtract(?:ed by)?|take(?: away| off)?)", "-"),
    (r"(?:and )?(?:times(?: by)?|x|multipl(?:y|ied)(?: by| with)?)", "*"),
    (r"(?:and )?(?:(?:divided?|split)(?: by| between| into)?|over)", "/"),
    (r"mod|modulo", "%"),
    (r"by", "*"),
    (r"(?:sum|total|product)(?: of| for| is)?", ""),
]
_RULES = [(phrase(pattern), replacement) for pattern, replacement in _IN_ORDER]
_NOTATION = re.compile(rf"(?:[\d.+*/%() -]|sqrt|cbrt|factorial|pi|{LAST_RESULT})+")
_OPERATION = re.compile(r"[\w)] ?[-+*/%]|\w\(|^pi$")


_PLACES = {"10th": 1, "100th": 2, "1000th": 3, "cent": 2, "penny": 2, "10": -1, "100": -2, "1000": -3}
_PLACES |= {"1000000": -6}
_ROUNDED = re.compile(
    r"(?:round (?:(?P<early>up|down) |off )?(?P<first>.+?)|(?P<second>.+?)(?: rounded| and round)?)"
    r"(?: (?P<way>up|down)| off)?"
    r"(?: to (?:(?:the )?(?:nearest|closest) |a (?=whole))"
    r"(?:(?P<step>[\d.]+(?:th)?|cent|penny|half|quarter)|whole(?: number)?|integer|number|dollar|pound|euro)"
    r"| to (?P<places>\d\d?) (?:decimal places?|decimals?|places?)"
    r"| to (?P<figures>[1-9]) significant (?:figures?|digits?))?"
)
_WITH_REMAINDER = re.compile(
    r"(.+?)(?: with| and)?(?: the| a)? remainders?|(?:is )?(.+ )(?:divisible by|a multiple of)( .+)"
)
_SHARED = re.compile(
    r"(?:split|share|divide) (?P<first>.+?)(?: evenly)? (?:(?:between|among|for|by|into) (\d+)(?:"
    r" ways)?|(\d+) ways)"
    r"|(?P<second>.+?) (?:split|shared)(?: evenly)? (?:(?:between|among|by|into) (\d+)(?: ways)?|(\d+) ways)"
)


def translate(words: str) -> str | None:
    """The notation for words that are wholly a sum, with at least one operation."""
    expression = _whole(words)
    return expression if expression and _OPERATION.search(expression) and _parses(expression) else None


def _whole(words: str) -> str | None:
    """Rounding, sharing out and a remainder apply to all the rest, whatever operations that has."""
    if re.search(r"\b(?:round|rounded|nearest|closest|decimals?|places?|significant)\b", words):
        match = _ROUNDED.fullmatch(words)
        inner = match and _shared(match["first"] or match["second"])
        return _rounding(match, inner) if match and inner else None
    if match := _WITH_REMAINDER.fullmatch(words):
        division = _plain(match[1] or f"{match[2]}/{match[3]}")
        top, sign, bottom = (division or "").rpartition(" / ")
        return f"divmod({top}, {bottom})" if sign and not re.search(" [-+] ", division or "") else None
    return _shared(words)


def _shared(words: str) -> str | None:
    if (match := _SHARED.fullmatch(words)) and (total := _plain(match["first"] or match["second"])):
        return f"{bracketed(total)} / {match[match.lastindex or 0]}"
    return _plain(words)


def _rounding(match: re.Match[str], inner: str) -> str:
    way, step = match["early"] or match["way"], match["step"]
    if match["figures"]:
        return f"significant({inner}, {match['figures']})"
    function = f"round_{way}" if way else "round"
    if step and step not in _PLACES:
        size = {"half": "0.5", "quarter": "0.25"}.get(step) or re.sub(r"(\d+)th", r"1/\1", step)
        return f"{function}({inner}, step={size})"
    return f"{function}({inner}, {int(match['places'] or _PLACES.get(step, 0))})"


def _plain(words: str) -> str | None:
    for rule in _RULES:
        words = rewrite(words, [rule])
    return words if _NOTATION.fullmatch(words) else None


def bracketed(expression: str) -> str:
    """The expression as one operand."""
    return expression if re.fullmatch(r"[\w.]+", expression) else f"({expression})"


def _parses(expression: str) -> bool:
    try:
        ast.parse(expression, mode="eval")
    except (SyntaxError, MemoryError, RecursionError):
        return False
    return True
