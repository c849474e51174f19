"""Words that AMR writes as another name: "Dutch" is `:name "Netherlands"`, and "Ser" is "serine"."""

import re
from functools import lru_cache

from amr2text.metrics.fidelity.words import listed, runs

# Slashes part the ways to say one name. Regular forms, such as "Brazilian", follow by rule.
_PLACES = """
Afghanistan/Afghan, Africa, Albania, Algeria, Angola, Antarctica/Antarctic, Argentina/Argentine/Argentinian,
Armenia, Asia, Australia/Aussie, Austria, Azerbaijan/Azeri, Bahrain, Bangladesh,
Belarus/Belarusian/Belorussian, Belgium/Belgian, Bolivia, Bosnia/Bosnia and Herzegovina, Brazil, Bulgaria,
Burma/Myanmar/Burmese, Cambodia, Cameroon, Canada/Canadian, Chechnya/Chechen, Chile,
China/Chinese/Sino/PRC/People's Republic of China, Colombia, Congo/Congolese, Costa Rica, Croatia/Croat, Cuba,
Cyprus/Cypriot, Czech Republic/Czechia/Czech, Denmark/Danish/Dane, Ecuador, Egypt, El Salvador/Salvadoran,
England/English/Englishman/Anglo, Eritrea, Estonia, Ethiopia, Europe/European/Euro, Finland/Finnish/Finn,
Flanders/Flemish, France/French/Frenchman/Franco, Germany/German, Ghana/Ghanaian, Greece/Greek, Guatemala,
Haiti, Honduras/Honduran, Hong Kong, Hungary, Iceland, India/Indo, Indonesia, Iran, Iraq, Ireland/Irish,
Israel, Italy, Ivory Coast/Ivorian, Jamaica, Japan, Kazakhstan/Kazakh, Kenya, Korea, Kosovo/Kosovar,
Kurdistan/Kurd/Kurdish, Kuwait, Kyrgyzstan/Kyrgyz, Laos/Lao/Laotian, Latvia, Lebanon/Lebanese, Liberia, Libya,
Lithuania, Luxembourg, Macedonia, Madagascar/Malagasy, Malaysia, Malta, Mexico, Moldova, Monaco/Monegasque,
Mongolia, Montenegro/Montenegrin, Morocco, Mozambique/Mozambican, Namibia, Nepal, Netherlands/Holland/Dutch,
New Zealand, Nicaragua, Nigeria, North Korea/DPRK/Democratic People's Republic of Korea, Norway/Norwegian,
Pakistan, Palestine, Panama/Panamanian, Paraguay, Peru/Peruvian, Philippines/Philippine/Filipino,
Poland/Polish/Pole, Portugal/Portuguese, Qatar, Romania, Russia/Russo/Russian Federation, Rwanda,
Saudi Arabia/Saudi, Scotland/Scottish/Scot/Scots, Senegal, Serbia/Serb, Singapore, Slovakia/Slovak,
Slovenia/Slovene, Somalia/Somali, South Korea/ROK/Republic of Korea, Soviet Union/Soviet/USSR,
Spain/Spanish/Spaniard, Sri Lanka, Sudan, Sweden/Swedish/Swede, Switzerland/Swiss, Syria, Taiwan,
Tajikistan/Tajik, Tanzania, Thailand/Thai, Tibet, Togo/Togolese, Tunisia, Turkey/Turkish/Turk,
Turkmenistan/Turkmen, Uganda, Ukraine, United Arab Emirates/Emirati,
United Kingdom/UK/Britain/Great Britain/British/Briton/Brit/Anglo,
United States/United States of America/US/USA/America/American, Uruguay, Uzbekistan/Uzbek, Venezuela, Vietnam,
Wales/Welsh, Yemen, Yugoslavia/Yugoslav, Zambia, Zimbabwe
"""
# Here only the first of each group is a name in graphs.
_OTHERS = """
Islam/Muslim/Moslem, Judaism/Jew/Jewish, Christianity/Christian, Catholicism/Catholic Church/Catholic,
Democratic Party/Democrat/Democratic/Dem, Republican Party/Republican/GOP, Roman Empire/Rome/Roman,
Middle Ages/medieval, Mars/Martian, Moscow/Muscovite, Naples/Neapolitan, Venice/Venetian,
cancer/oncogene/oncogenic/oncogenesis/carcinogen/carcinogenic/carcinogenesis, alanine/Ala/A, arginine/Arg/R,
asparagine/Asn/N, aspartic acid/aspartate/Asp/D, cysteine/Cys/C, glutamic acid/glutamate/Glu/E,
glutamine/Gln/Q, glycine/Gly/G, histidine/His/H, isoleucine/Ile/I, leucine/Leu/L, lysine/Lys/K,
methionine/Met/M, phenylalanine/Phe/F, proline/Pro/P, serine/Ser/S, threonine/Thr/T, tryptophan/Trp/W,
tyrosine/Tyr/Y, valine/Val/V
"""
_ALSO_COMMON_WORDS = listed("us turkey polish pole euro swede chile english")
_ENDING = re.compile(r"(?:ism|us|[aeoy])$")
_PEOPLES = ("an", "ian", "ese", "i")
_ADJECTIVES = (*_PEOPLES, "ean", "ish", "ic", "ist", "er", "ern", "al", "ally", "ite", "n")


@lru_cache(maxsize=4096)
def forms(name: str, suffixes: tuple[str, ...] = _ADJECTIVES) -> frozenset[str]:
    """Give a lower-cased name with its plurals and regular adjectives.

    >>> {"italy", "italian", "italians"} <= forms("italy"), "communist" in forms("communism")
    (True, True)
    """
    if len(name) < 2 or not name[-1].isalpha():
        return frozenset([name])
    derived = {name}
    if len(name) > 3:
        derived |= {root + suffix for root in (name, _ENDING.sub("", name)) for suffix in suffixes}
        derived |= {name.removesuffix("s"), name.removesuffix("ism")}
    return frozenset({name + "es", *derived, *(form + "s" for form in derived)})


def _groups(table: str) -> list[list[str]]:
    return [["".join(runs(name)) for name in group.split("/")] for group in table.split(",")]


def _aliases() -> dict[str, set[str]]:
    aliases = {head: set(others) for head, *others in _groups(_OTHERS)}
    for group in _groups(_PLACES):
        for name in group:
            aliases.setdefault(name, set()).update(group)
    return aliases


ALIASES = _aliases()
PLACES = frozenset(
    form
    for group in _groups(_PLACES)
    for name in set(group) - _ALSO_COMMON_WORDS
    for form in (forms(name, _PEOPLES) if name == group[0] else [name, name + "s"])
)
"""Words that are names even in lower case."""
