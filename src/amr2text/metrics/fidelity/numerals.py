"""Read the numbers that a sentence says, in digits or in words."""

import re
from dataclasses import dataclass, field

from amr2text.metrics.fidelity.words import Words


def _counted(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * position for position, word in enumerate(words.split())}


_CARDINALS = _counted(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    0,
) | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth"}
_ORDINALS = {_IRREGULAR.get(word, re.sub("y$", "ie", word) + "th"): word for word in _CARDINALS | _SCALES}
_PLURALS = {re.sub("y$", "ie", word) + "s": word for word in [*_CARDINALS, *_SCALES, *_ORDINALS]}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mln": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
_HINTS: dict[str, tuple[float, ...]] = {
    **dict.fromkeys(("twice", "double", "doubled", "doubles", "both", "couple", "pair", "other"), (2,)),
    **dict.fromkeys(
        ("di", "bi", "dual", "twin", "duplicate", "secondly", "square", "squared", "twofold"), (2,)
    ),
    **dict.fromkeys(
        ("tri", "thrice", "triple", "tripled", "triplicate", "thirdly", "cube", "cubed", "trio"), (3,)
    ),
    **dict.fromkeys(("once", "single", "firstly", "initial", "initially", "primary"), (1,)),
    **dict.fromkeys(("half", "halved", "halves"), (0.5, 2, 50)),
    **dict.fromkeys(("quarter", "quarters", "quarterly"), (0.25, 4)),
    **dict.fromkeys(("score", "scores"), (20,)),
    **dict.fromkeys(("decade", "decades"), (10,)),
    **dict.fromkeys(("century", "centuries", "percentage", "percentages"), (100,)),
    **dict.fromkeys(("no", "none", "nil", "nothing"), (0,)),
    **{word + "fold": (value,) for word, value in _CARDINALS.items()},
    "fortnight": (2, 14),
    "quadrupled": (4,),
}
"""Words that may stand for a number, but need not."""
_ROMAN = re.compile(r"(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = _counted("i ii iii iv v vi vii viii ix", 1)
_LONGEST = 300
NUMBER_WORDS = frozenset({*_CARDINALS, *_SCALES, *_ORDINALS, *_PLURALS})


@dataclass
class Numeral:
    """The words from `first` up to `stop`."""

    first: int
    stop: int
    value: float
    is_sure: bool = True
    """Whether it can be nothing but a number, unlike "one" or "second"."""
    others: list[tuple[float, ...]] = field(default_factory=list)
    """Other readings: "100,101" may be a list, and the "3" in "3 to 4 million" may be millions."""

    def readings(self) -> list[tuple[float, ...]]:
        return [(rounded(self.value),), *(tuple(map(rounded, reading)) for reading in self.others)]


def rounded(value: float) -> float:
    """Drop the noise of floating point, so that 1.1 million equals 1,100,000."""
    return float(f"{value:.15g}")


def numerals(words: Words) -> list[Numeral]:
    """Give the sentence's numbers in order.

    >>> [each.value for each in numerals(Words("2.5 million, twenty-first, 1,200 and a hundred and six"))]
    [2500000.0, 21.0, 1200.0, 106.0]
    """
    found: list[Numeral] = []
    index = 0
    while index < len(words.lower):
        word = words.lower[index]
        if word.isdigit():
            numeral = _in_digits(words, index)
        elif word in NUMBER_WORDS:
            numeral = _in_words(words, index)
        elif hints := _HINTS.get(word) or _roman(word):
            numeral = Numeral(index, index + 1, hints[0], False, [(hint,) for hint in hints[1:]])
        else:
            index += 1
            continue
        if found:
            _relate(found[-1], numeral, words)
        found.append(numeral)
        index = numeral.stop
    return found


def _roman(word: str) -> tuple[float, ...]:
    match = _ROMAN.fullmatch(word) if word[0] in "xiv" else None
    return (10 * len(match[1]) + _ROMAN_UNITS.get(match[2], 0),) if match else ()


def _in_digits(words: Words, first: int) -> Numeral:
    stop = first + 1
    while len(words[first]) <= 3 and _follows(words, stop, ",") and len(words[stop]) == 3:
        stop += 1
    digits = "".join(words.lower[first:stop])[:_LONGEST]
    if _follows(words, stop, ".") or _is_cut_decimal(words, stop):
        digits, stop = f"{digits}.{words[stop]}", stop + 1
    value = float(digits)
    others = [tuple(float(word[:_LONGEST]) for word in words.lower[first:stop])] if "." not in digits else []
    if words.gaps[first].endswith(".") and "." not in digits:
        others.append((float(f".{digits}"),))
    if scale := _SHORT_SCALES.get(words[stop]):
        others.append((value * scale,))
    if digits == "10" and words[stop].isdigit() and "^" in words.gaps[stop] and len(words[stop]) < 3:
        exponent = int(words[stop])
        sign = 1 if words.gaps[stop].strip() == "^" else -1
        return Numeral(first, stop + 1, 10.0 ** (sign * exponent), others=[(10, exponent)])
    while (scale := _SCALES.get(words[stop].removesuffix("s"))) and words.gaps[stop].strip() in ("", "-"):
        value, others, stop = value * scale, [], stop + 1
    return Numeral(first, stop, value, others=others)


def _follows(words: Words, index: int, mark: str) -> bool:
    return words[index].isdigit() and words.gaps[index] == mark


def _is_cut_decimal(words: Words, index: int) -> bool:
    """JAMR's tokeniser writes "2.5m" as "2. 5m"."""
    return _follows(words, index, ". ") and bool(words[index + 1]) and not words.gaps[index + 1]


def _in_words(words: Words, first: int) -> Numeral:
    total = group = 0.0
    room = float("inf")  # the next word must be below this: "twenty" leaves room for units only
    others: list[tuple[float, ...]] = []
    index = stop = first
    while words[index] in NUMBER_WORDS:
        singular = _PLURALS.get(words[index], words[index])
        word = _ORDINALS.get(singular, singular)
        gap = words.gaps[index].strip()
        if index > first and gap not in ("", "-") and not (gap == "," and total and not group):
            break
        if word in _SCALES:
            if words[index - 1] == "and" and index > first:
                break
            room = _SCALES[word]
            if room > total > 0 and room >= 1000:
                total, group = (total + group) * room, 0
            elif room >= 1000:
                total, group = total + (group or 1) * room, 0
            else:
                group = (group or 1) * room
        elif _CARDINALS[word] < room:
            if index > first and (singular == "second" or words[index - 1] == "and"):
                others = [(total + group,) if singular == "second" else (total + group, _CARDINALS[word])]
            group += _CARDINALS[word]
            room = 10 if _CARDINALS[word] >= 20 else 0
        else:
            break
        stop = index = index + 1
        if words[stop - 1] != word:
            break
        index += word in _SCALES and words[index] == "and"
    is_sure = stop > first + 1 or words[first] not in ("one", "ones", "first", "second", "seconds", "zero")
    return _with_decimals(Numeral(first, stop, total + group, is_sure, others), words)


def _with_decimals(numeral: Numeral, words: Words) -> Numeral:
    """As in "two point five million"."""
    stop, digits = numeral.stop + 1, ""
    while words[numeral.stop] == "point" and _CARDINALS.get(words[stop], 10) < 10:
        digits, stop = digits + str(_CARDINALS[words[stop]]), stop + 1
    if not digits:
        return numeral
    scale = _SCALES.get(words[stop], 1)
    return Numeral(numeral.first, stop + (scale > 1), (numeral.value + float(f".{digits}")) * scale)


def _relate(left: Numeral, right: Numeral, words: Words) -> None:
    """Add the readings that two neighbours have together."""
    between = [word for word in words.lower[left.stop : right.first] if word not in ("a", "of")]
    scale = _SCALES.get(words[right.stop - 1], 1)
    last = words[right.stop - 1].removesuffix("s")
    together = []
    if between in ([], ["to"], ["and"], ["or"]) and scale > 1:
        left.others.append((left.value * scale,))  # three to four million
    if between == ["and"] and last == "half":
        unit = _SCALES.get(words[left.stop - 1]) or _SCALES.get(words[right.stop], 1)
        together += [left.value + 0.5, left.value + unit / 2, (left.value + 0.5) * unit]
    if not between and scale > 1 and not left.is_sure:
        together += [value for (value,) in left.others if value > scale]  # one and a half million
        together.append(left.value * right.value)  # half a million
    if not between and (last in _ORDINALS or last == "quarter" or "/" in words.gaps[right.first]):
        together.append(left.value / (4 if last == "quarter" else right.value or 1))  # two thirds
    if not between and 10 <= left.value <= 20 and 10 <= right.value < 100 and not words[left.first].isdigit():
        together.append(left.value * 100 + right.value)  # nineteen eighty-four
    if between == ["x"] or (not between and "×" in words.gaps[right.first]):
        together.append(left.value * right.value)
    for numeral in (left, right):
        numeral.others += [(value,) for value in together]
