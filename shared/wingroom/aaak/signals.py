"""Reading a text's signals: who and what it is about, its flags, its emotions and its stars."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from wingroom.aaak import vocabulary
from wingroom.aaak.vocabulary import EMOTION_CUES, FLAG_CUES, FUNCTION_WORDS, MAX_CUE_WORDS
from wingroom.api.signals import Signals
from wingroom.text.analyser import HAN
from wingroom.text.languages.han import han_tagged

MAX_TOPIC_CHARS = 24  # anything longer is data, and costs more tokens than it tells

_WORDS = re.compile(rf"([{HAN}]++)|([^\W_{HAN}]++)")
_NAME_TAGS = ("nr", "ns", "nt", "nz")
_CONTENT_TAGS = ("n", "v", "a")
_CUES = frozenset().union(*FLAG_CUES.values(), *EMOTION_CUES.values())
_PHRASE_STARTS = frozenset(cue.split()[0] for cue in _CUES if " " in cue)
_EMOTION_OF = {cue: emotion for emotion, cues in EMOTION_CUES.items() for cue in cues}

Word = tuple[str, str]  # as it was written, and its part of speech, which only Chinese has


def signals(text: str) -> Signals:
    """What AAAK says of a text. No list is ever empty: each has the format's default."""
    words = words_of(text)
    cues = cues_in(words)
    flags = flags_of(cues)
    entities = _first(vocabulary.MAX_ENTITIES, words, _entity)
    topics = _first(vocabulary.MAX_TOPICS, words, topic_of)
    emotions = _first_emotions(cues)
    return Signals(
        entities=entities or [vocabulary.NO_ENTITY],
        topics=topics or [vocabulary.NO_TOPIC],
        flags=flags or [vocabulary.DEFAULT_FLAG],
        emotions=emotions or [vocabulary.DEFAULT_EMOTION],
        importance_stars=stars_of(flags),
    )


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for han, word in _WORDS.findall(text):
        if han:
            words += han_tagged(han)
        else:
            words.append((word, ""))
    return words


def cues_in(words: list[Word]) -> list[str]:
    """Lists the cues among some words.

    It looks them up by word, which is much quicker than a pattern with hundreds of branches.
    """
    return [phrase for phrase in _phrases(words) if phrase in _CUES]


def flags_of(cues: list[str]) -> list[str]:
    found = set(cues)
    return [flag for flag, its_cues in FLAG_CUES.items() if not found.isdisjoint(its_cues)]


def stars_of(flags: list[str]) -> int:
    stars = (vocabulary.FLAG_STARS[flag] for flag in flags if flag in vocabulary.FLAG_STARS)
    return max(stars, default=vocabulary.DEFAULT_STARS)


def topic_of(word: Word) -> str | None:
    """A content word, in lower case."""
    written, tag = word
    if tag:
        is_content = len(written) > 1 and tag.startswith(_CONTENT_TAGS)
    else:
        is_content = 2 < len(written) <= MAX_TOPIC_CHARS and written[0].isalpha()
    return written.lower() if is_content and written.lower() not in FUNCTION_WORDS else None


def _phrases(words: list[Word]) -> Iterator[str]:
    lowered = [written.lower() for written, _ in words]
    for index, word in enumerate(lowered):
        if words[index][1]:  # jieba may cut one cue into several words
            yield from accumulate(lowered[index : index + MAX_CUE_WORDS])
        elif word in _PHRASE_STARTS:
            yield from accumulate(lowered[index : index + MAX_CUE_WORDS], "{} {}".format)
        else:
            yield word


def _entity(word: Word) -> str | None:
    written, tag = word
    is_name = tag.startswith(_NAME_TAGS) if tag else written[0].isupper()
    if not is_name or len(written) < 2 or written.lower() in FUNCTION_WORDS:
        return None
    # "Decided" and "Worried" have a capital only because they open a sentence.
    return None if written.endswith("ed") and written.lower() in _CUES else _code(written)


def _code(name: str) -> str:
    letters = re.sub("[^A-Za-z]", "", name)
    if len(letters) >= 3:
        return letters[:3].upper()
    hashed = 0
    for byte in name.encode():
        hashed = (31 * hashed + byte) % 2**64
    return "".join(chr(ord("A") + ((hashed >> 5 * index) & 31) % 26) for index in range(3))


def _first_emotions(cues: list[str]) -> list[str]:
    emotions = dict.fromkeys(_EMOTION_OF[cue] for cue in cues if cue in _EMOTION_OF)
    return list(emotions)[: vocabulary.MAX_EMOTIONS]


def _first(count: int, words: Iterable[Word], read: Callable[[Word], str | None]) -> list[str]:
    """The first few distinct things that `read` finds."""
    found: list[str] = []
    for item in map(read, words):
        if item and item not in found:
            found.append(item)
            if len(found) == count:
                break
    return found
