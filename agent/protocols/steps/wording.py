"""What a question's own words show. The names of the files sent with it do not count."""

import re

from agent.attachments import own_words

HAN, KANA = re.compile(r"[\u4e00-\u9fff]"), re.compile(r"[\u3040-\u30ff]")
IF = re.compile(
    r"\b(if(?! you can| you could| possible)|provided that|as long as)\b"
    r"|如果|假如|(?<![主重需只])要是|要是[^。？]*[，,]就|若(?!干)",
    re.IGNORECASE,
)
SUPPOSING = re.compile(r"\b(what|happens?|(I|you|we) get) if\b", re.IGNORECASE)  # nothing to check
UNLESS = re.compile(r"\bunless\b|除非", re.IGNORECASE)
OTHERWISE = re.compile(r"\b(otherwise|else|if not)\b|否则|不然", re.IGNORECASE)
LONGEST_INSTRUCTION = 600  # characters; an "if" in a longer question is likely in pasted text


def is_chinese(question: str) -> bool:
    text = own_words(question)
    return len(HAN.findall(text)) > len(text.split()) and not KANA.search(text)


def has_condition(question: str) -> bool:
    return _says(IF, SUPPOSING.sub("", question)) or has_exception(question)


def has_exception(question: str) -> bool:
    return _says(UNLESS, question)


def has_alternative(question: str) -> bool:
    return _says(OTHERWISE, question)


def _says(words: re.Pattern[str], question: str) -> bool:
    text = own_words(question)
    return len(text) <= LONGEST_INSTRUCTION and bool(words.search(text))
