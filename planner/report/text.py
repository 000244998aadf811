"""Making any text safe to print."""

import re

# Control characters are illegal in XML, and a direction override would turn the rest of its paragraph round.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_OPENING_QUOTE = re.compile(r"""(?<![^ (\[])["'](?=\S)""")
_CLOSING_QUOTES = str.maketrans("\"'", "”’")


def printable(text: str) -> str:
    """Text on one line, with a single space for each run of blanks and control characters, and typographic quotes."""
    line = re.sub(" +", " ", _UNPRINTABLE.sub(" ", text)).strip()
    return _OPENING_QUOTE.sub(lambda found: "“" if found[0] == '"' else "‘", line).translate(_CLOSING_QUOTES)


def full_stop(text: str) -> str:
    """Ends the sentence, unless it is ended already."""
    return text if text.rstrip("\"'”’)").endswith(tuple(".!?…。！？؟।")) else f"{text}."


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
