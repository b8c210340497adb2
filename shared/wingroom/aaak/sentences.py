"""Choosing the one sentence that best carries a text."""

import re
from collections import Counter

from wingroom.aaak.signals import cues_in, flags_of, stars_of, topic_of, words_of

ENOUGH_TOPICS = 4  # with fewer content words a sentence is a greeting, a heading or a fragment
LONG_CHARS = 200  # beyond this, a sentence must carry more to be worth its tokens

# A line that goes on in lower case was only wrapped.
_BREAKS = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)\s++"
    r"|(?<=[.!?][\"”)])\s++|(?<=[。！？])(?![”」）])|(?<=[。！？][”」）])|\n(?![ \t]*+[a-z])"
)


def key_sentence(text: str) -> str:
    """Quotes the weightiest sentence, then the one nearest the rest, then the earliest."""
    sentences = [sentence for piece in _BREAKS.split(text) if (sentence := piece.strip())]
    if len(sentences) < 2:
        return "".join(sentences)
    words = [words_of(sentence) for sentence in sentences]
    topics = [set(filter(None, map(topic_of, each))) for each in words]
    uses = Counter(topic for each in topics for topic in each)

    def worth(index: int) -> float:
        sentence, own = sentences[index], topics[index]
        stars = stars_of(flags_of(cues_in(words[index])))
        shared = sum(uses[topic] > 1 for topic in own) / max(len(own), 1)
        fullness = min(len(own) / ENOUGH_TOPICS, 1)
        brevity = min(LONG_CHARS / len(sentence), 1)
        score = (stars + shared) * fullness * brevity
        states_nothing = sentence.startswith("#") or sentence.endswith(("?", "？"))
        return score / 4 if states_nothing else score

    return sentences[max(range(len(sentences)), key=worth)]
