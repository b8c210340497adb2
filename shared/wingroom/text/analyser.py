"""The one analyser: it makes the terms that both keyword engines index and search."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from wingroom.text.languages.han import han_words
from wingroom.text.languages.latin import LANGUAGES, foreign_languages, is_english
from wingroom.text.languages.stemmers import snowball_stem
from wingroom.text.languages.word_forms import compound_ends, stems_of

# Raise this whenever a text's terms change: palaces then rebuild their indexes by themselves.
VERSION = 3

MAX_TERM_CHARS = 96  # anything longer is data, and only its parts are worth finding
FORM_MARK = "~"  # keeps other languages' stems apart from English words that are spelled alike

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
_HANGUL = "\uac00-\ud7a3"
_THAI_TO_KHMER = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED = HAN + _KANA + _HANGUL + _THAI_TO_KHMER  # scripts that are searched by character pairs
_INDIC_MARKS = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs

_LETTERS = rf"(?:[^\W{UNSPACED}]++|[{_INDIC_MARKS}]++)++"
_SIGN = r"(?:\+\+|#(?<![A-Za-z0-9_].#)(?<=[A-Za-z]#)(?![A-Za-z#]))?+"  # of C++ and C#
_DOT_NET = r"\.(?<![A-Za-z0-9_.)\]]\.)(?:NET|[Nn]et)(?![A-Za-z_])"
_WORDS = re.compile(rf"[{UNSPACED}]++|{_LETTERS}(?:[./-]{_LETTERS})*+{_SIGN}|{_DOT_NET}")
_ASCII_WORDS = re.compile(rf"\w++(?:[./-]\w++)*+{_SIGN}|{_DOT_NET}", re.ASCII)
_SPELLED_SIGNS = {"++": "pp", "#": "sharp"}
_PLAIN_WORDS = re.compile(rf"(?:[^\W\d_{UNSPACED}]++|[{_INDIC_MARKS}]++)++")
# Scripts whose words have forms: from Greek to Arabic, Devanagari and Tamil.
_INFLECTED_SCRIPT = re.compile("[\u0370-\u06ff\u0900-\u097f\u0b80-\u0bff]")
_UNSPACED_START = re.compile(f"[{UNSPACED}]")
_TELLING = re.compile(f"[{HAN}{_HANGUL}]")
_HAN_RUNS = re.compile(f"[{HAN}]{{2,}}")
_HUMPS = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Hebrew's and Arabic's vowel signs, which are mostly left out, and marks that only shape a word.
_OPTIONAL = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u00ad\u200b-\u200d"
_OPTIONAL_MARKS = re.compile(f"[{_OPTIONAL}]")
_ACCENTS = re.compile(f"[\u0300-\u036f{_OPTIONAL}]")
# Normalising takes quadratic time in a run of combining marks, so one that no word has is broken.
_PILED_MARKS = re.compile(r"(?:[^\w\x00-\u00ac\u00ae-\u02ff]|[\uff9e\uff9f]){64}")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})

# Indexed like any word, but left out of a query that has others.
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about am an and any are as at be been being but by can could d did do does for from
        had has have he her him his how i if in into is it its ll m me my of on or our re s she
        should so t than that the their them then there these they this those to us ve was we were
        what when where which who whom why will with would you your""",
    )
)
_HAN_ASKING = re.compile("为什么|什么|怎么样?|如何|多少|哪[个些里一儿]?|谁|吗|呢")


def terms(text: str) -> list[str]:
    """Lists a text's terms: its words, folded, and stemmed as English or Russian."""
    if text.isascii():
        return list(chain.from_iterable(map(_word_terms, _words(text))))
    found: list[str] = []
    for word in _words(text):
        if _UNSPACED_START.match(word):
            found += [*word, *_pairs(word), *_han_words(word)]
        else:
            found += _word_terms(word)
    return found


def drawer_terms(text: str, heading: str, path: str | None) -> list[str]:
    """Lists what a drawer is indexed under: its terms, its headings' and its path's, and forms."""
    return terms(f"{path or ''}\n{heading}\n{text}") + forms(f"{heading}\n{text}")


def forms(text: str) -> list[str]:
    """Lists the terms that find a text by other forms of its words. English and code have none."""
    languages = foreign_languages(text)
    if not languages and (text.isascii() or not _INFLECTED_SCRIPT.search(text)):
        return []
    return [form for word in _plain_words(text) for form in _indexed_forms(word, languages)]


def query_forms(text: str) -> dict[str, tuple[str, ...]]:
    """Gives, by each word's term, the forms under which a text in any language may hold it."""
    in_english = is_english(text)
    found = {}
    for word in _plain_words(text):
        if word.isascii() and (in_english or is_stop_word(word)):
            continue
        word_terms, word_forms = terms(word), _asked_forms(word)
        if word_terms and word_forms:
            found[word_terms[0]] = word_forms
    return found


def query_terms(text: str) -> list[str]:
    """The distinct terms that a query looks for, in its own order."""
    words = _asked_words(text)
    found: list[str] = []
    for word in [word for word in words if not is_stop_word(word)] or words:
        if _UNSPACED_START.match(word):
            found += [*(_pairs(word) or word), *_han_words(word)]
        else:
            found += _word_terms(word)
    return list(dict.fromkeys(found))


def characters(text: str) -> list[str]:
    """Lists the Han and Hangul characters, each of which means something even outside its word."""
    if text.isascii():
        return []
    return list(dict.fromkeys(_TELLING.findall(" ".join(_asked_words(text)))))


def is_stop_word(word: str) -> bool:
    return word.lower() in _STOP_WORDS


def _asked_words(text: str) -> list[str]:
    subject = text if text.isascii() else _HAN_ASKING.sub(" ", text)
    return _words(subject) or _words(text)


def _words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORDS.findall(text)
    return _WORDS.findall(_without_accents(text))


def _without_accents(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", _PILED_MARKS.sub(r"\g<0> ", text))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def _plain_words(text: str) -> list[str]:
    """Lists the runs of letters, in lower case and with their accents, as stemmers need them."""
    composed = unicodedata.normalize("NFKC", _PILED_MARKS.sub(r"\g<0> ", text))
    lower = _OPTIONAL_MARKS.sub("", composed).replace("İ", "i").lower()
    return [word for word in _PLAIN_WORDS.findall(lower) if 1 < len(word) < MAX_TERM_CHARS]


@lru_cache(maxsize=65536)
def _indexed_forms(word: str, languages: tuple[str, ...]) -> tuple[str, ...]:
    return _as_forms(stems_of(word, languages) + compound_ends(word, languages))


@lru_cache(maxsize=4096)
def _asked_forms(word: str) -> tuple[str, ...]:
    return _as_forms(stems_of(word, LANGUAGES))


def _as_forms(stems: Iterable[str]) -> tuple[str, ...]:
    folded = (_fold(_without_accents(stem)) for stem in dict.fromkeys(stems))
    return tuple(dict.fromkeys(FORM_MARK + stem for stem in folded if len(stem) > 1))


@lru_cache(maxsize=65536)
def _word_terms(word: str) -> tuple[str, ...]:
    """Lists one word's terms.

    A path, a dotted name or an identifier gives its whole, and then its parts.
    """
    if word.isalpha() and word.islower():
        return tuple(map(_stem, _short([_fold(word)])))
    if word.endswith(("+", "#")):
        return _signed_terms(word)
    if word.lower() == ".net":
        return (".net", "dotnet", "net")
    if word.endswith(".NET"):  # ASP.NET
        return (*_word_terms(word.removesuffix("NET") + "net"), ".net", "dotnet")
    for separator in "/.":
        if separator in word:
            parts = (term for part in word.split(separator) for term in _word_terms(part))
            return _short((_fold(word), *parts))
    humps = [_fold(hump) for part in word.split("-") for hump in _HUMPS.split(part) if hump]
    # Joined without separators, `refresh_token` and `refreshToken` are the same whole.
    whole = ["".join(humps)] if len(humps) > 1 else []
    return tuple(map(_stem, _short(whole + humps)))


def _signed_terms(word: str) -> tuple[str, ...]:
    """Keeps a name's sign. Notepad++ is also "notepad", and C++ is also "cpp" but is not C."""
    sign = "#" if word.endswith("#") else "++"
    plain = word.removesuffix(sign)
    *before, name = re.split("[./-]", plain)
    if len(name) > 1:
        return (*_word_terms(plain), *_short([_fold(name) + sign]))
    letter = _fold(name)
    leading = chain.from_iterable(map(_word_terms, before))
    return (*leading, letter + sign, letter + _SPELLED_SIGNS[sign])


def _short(found: Iterable[str]) -> tuple[str, ...]:
    return tuple(term for term in found if len(term) <= MAX_TERM_CHARS)


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else word.casefold().translate(_UNACCENTED)


def _stem(word: str) -> str:
    language = "russian" if "\u0430" <= word[0] <= "\u044f" else "english"
    return snowball_stem(word, language)


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(len(run) - 1)]


def _han_words(run: str) -> list[str]:
    """Lists a run's Chinese words.

    Marked, so that a real word counts beside the same two characters met by chance.
    """
    words = (word for han in _HAN_RUNS.findall(run) for word in han_words(han))
    return [f"={word}" for word in words if len(word) > 1]
