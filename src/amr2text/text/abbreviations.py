"""Words that keep their period in JAMR's tokens, in any case and even at the end of a sentence."""

from string import ascii_lowercase

_MONTHS = "jan feb mar apr jun jul aug sep sept oct nov dec"
_WEEKDAYS = "mon tue tues wed thu thur thurs fri sat sun"
_STATES = """ala ariz ark calif colo conn del fla ga ill ind kan ky la md mass mich minn miss mo mont neb nev
    okla ore pa tenn tex va vt wash wis wyo"""
_TITLES = "mr mrs ms dr prof gen sen rep gov rev lt st jr sr bt ph.d"
_COMPANIES = "inc corp co ltd bros"
_OTHERS = "etc vs ca min hr hrs mm km vol ref pct no am"

ABBREVIATIONS = frozenset(
    f"{word}."
    for words in (" ".join(ascii_lowercase), _MONTHS, _WEEKDAYS, _STATES, _TITLES, _COMPANIES, _OTHERS)
    for word in words.split()
)
