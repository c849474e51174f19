"""Words that AMR writes as another name: "Dutch" is `:name "Netherlands"`, and "Ser" is "serine"."""

import re

from amr2text.metrics.fidelity.words import runs

# Commas part the groups, and slashes the ways to say one name. Regular forms, such as "Brazilian", follow by rule.
_PLACES = """
Afghanistan/Afghan, Africa, Albania, Algeria, Angola, Antarctica/Antarctic, Argentina/Argentine/Argentinian,
Armenia, Asia, Australia/Aussie, Austria, Azerbaijan/Azeri, Bahrain, Bangladesh, Belarus/Belarusian/Belorussian,
Belgium/Belgian, Bolivia, Bosnia/Bosnia and Herzegovina, Brazil, Bulgaria, Burma/Myanmar/Burmese, Cambodia,
Cameroon, Canada/Canadian, Chechnya/Chechen, Chile, China/Chinese/Sino/PRC/People's Republic of China, Colombia,
Congo/Congolese, Costa Rica, Croatia/Croat, Cuba, Cyprus/Cypriot, Czech Republic/Czechia/Czech,
Denmark/Danish/Dane, Ecuador, Egypt, El Salvador/Salvadoran, England/English/Englishman/Anglo, Eritrea, Estonia,
Ethiopia, Europe/European/Euro, Finland/Finnish/Finn, Flanders/Flemish, France/French/Frenchman/Franco,
Germany/German, Ghana/Ghanaian, Greece/Greek, Guatemala, Haiti, Honduras/Honduran, Hong Kong, Hungary, Iceland,
India/Indo, Indonesia, Iran, Iraq, Ireland/Irish, Israel, Italy, Ivory Coast/Ivorian, Jamaica, Japan,
Kazakhstan/Kazakh, Kenya, Korea, Kosovo/Kosovar, Kurdistan/Kurd/Kurdish, Kuwait, Kyrgyzstan/Kyrgyz,
Laos/Lao/Laotian, Latvia, Lebanon/Lebanese, Liberia, Libya, Lithuania, Luxembourg, Macedonia,
Madagascar/Malagasy, Malaysia, Malta, Mexico, Moldova, Monaco/Monegasque, Mongolia, Montenegro/Montenegrin,
Morocco, Mozambique/Mozambican, Namibia, Nepal, Netherlands/Holland/Dutch, New Zealand, Nicaragua, Nigeria,
North Korea/DPRK/Democratic People's Republic of Korea, Norway/Norwegian, Pakistan, Palestine,
Panama/Panamanian, Paraguay, Peru/Peruvian, Philippines/Philippine/Filipino, Poland/Polish/Pole,
Portugal/Portuguese, Qatar, Romania, Russia/Russo/Russian Federation, Rwanda, Saudi Arabia/Saudi,
Scotland/Scottish/Scot/Scots, Senegal, Serbia/Serb, Singapore, Slovakia/Slovak, Slovenia/Slovene, Somalia/Somali,
South Korea/ROK/Republic of Korea, Soviet Union/Soviet/USSR, Spain/Spanish/Spaniard, Sri Lanka, Sudan,
Sweden/Swedish/Swede, Switzerland/Swiss, Syria, Taiwan, Tajikistan/Tajik, Tanzania, Thailand/Thai, Tibet,
Togo/Togolese, Tunisia, Turkey/Turkish/Turk, Turkmenistan/Turkmen, Uganda, Ukraine,
United Arab Emirates/Emirati, United Kingdom/UK/Britain/Great Britain/British/Briton/Brit/Anglo,
United States/United States of America/US/USA/America/American, Uruguay, Uzbekistan/Uzbek, Venezuela, Vietnam,
Wales/Welsh, Yemen, Yugoslavia/Yugoslav, Zambia, Zimbabwe
"""
_OTHERS = """
Islam/Muslim/Moslem, Judaism/Jew/Jewish, Christianity/Christian, Catholicism/Catholic Church/Catholic,
Democratic Party/Democrat/Democratic/Dem, Republican Party/Republican/GOP, Roman Empire/Rome/Roman,
Middle Ages/medieval, Mars/Martian, Moscow/Muscovite, Naples/Neapolitan, Venice/Venetian,
cancer/oncogene/oncogenic/oncogenesis/carcinogen/carcinogenic/carcinogenesis, terminus/terminal/termini,
alanine/Ala/A, arginine/Arg/R, asparagine/Asn/N, aspartic acid/aspartate/Asp/D, cysteine/Cys/C,
glutamic acid/glutamate/Glu/E, glutamine/Gln/Q, glycine/Gly/G, histidine/His/H, isoleucine/Ile/I, leucine/Leu/L,
lysine/Lys/K, methionine/Met/M, phenylalanine/Phe/F, proline/Pro/P, serine/Ser/S, threonine/Thr/T,
tryptophan/Trp/W, tyrosine/Tyr/Y, valine/Val/V
"""
_ALSO_COMMON_WORDS = {"us", "turkey", "polish", "pole", "euro", "swede", "chile", "english"}
_ENDING = re.compile(r"(?:ism|[aeoy])$")
_SUFFIXES = ("an", "ian", "ean", "ese", "i", "ish", "ic", "ist", "er", "ern", "al", "ite", "n")


def forms(name: str) -> set[str]:
    """Give a lower-cased name with its plurals and regular adjectives.

    >>> {"italy", "italian", "italians"} <= forms("italy"), "communist" in forms("communism")
    (True, True)
    """
    if len(name) < 4 or not name.isalpha():
        return {name, name + "s"} if name[-1].isalpha() and len(name) > 1 else {name}
    derived = {name} | {root + suffix for root in (name, _ENDING.sub("", name)) for suffix in _SUFFIXES}
    return (
        derived
        | {form + "s" for form in derived}
        | {name + "es", name.removesuffix("s"), name.removesuffix("ism")}
    )


def _groups(table: str) -> list[list[str]]:
    return [["".join(runs(name)) for name in group.split("/")] for group in table.split(",")]


def _aliases() -> dict[str, set[str]]:
    aliases: dict[str, set[str]] = {}
    for group in _groups(_PLACES):
        for name in group:
            aliases.setdefault(name, set()).update(group)
    return aliases | {head: set(others) for head, *others in _groups(_OTHERS)}


ALIASES = _aliases()
PLACES = frozenset(name for group in _groups(_PLACES) for name in group if name not in _ALSO_COMMON_WORDS)
"""Names that are known as names even in lower case."""
