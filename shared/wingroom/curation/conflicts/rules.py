"""The plain ways in which a new claim contradicts an old one. Each gives its reason, or None."""

import re
from collections.abc import Iterable

from wingroom.curation.conflicts.claims import Claim
from wingroom.curation.conflicts.words import BEFORE_VALUE, Word, listed
from wingroom.text.likeness.same_statement import words_of

# Any word of a group, put in the place of another, changes what is claimed.
_OPPOSITES = listed(
    """before/after/during above/below over/under must/may all/only/some/no and/or from/to on/off
    with/without up/down more/less/fewer most/least inside/outside since/until if/unless for/against
    enabled/disabled enable/disable optional/required/mandatory automatically/manually
    synchronously/asynchronously hourly/daily/weekly/monthly/quarterly/yearly"""
)
# What follows these is a tool or a place, even in lower case: "installed with npm".
_BEFORE_TOOL = listed("use uses using with via through")
# A last word after these is a value too, while "in staging" only says where a statement applies.
_BEFORE_NOUN = listed("is are as by to")
_BEFORE_LIMIT = listed("after within above below over under least most")
# A sentence that opens so tells of a piece of work, which stays done whatever comes later.
_CHORES = listed(
    "add added fix fixed bump bumped update updated release released merge merged start"
)


def revert(old: Claim, new: Claim) -> str | None:
    """Tells a revert: `Enable HTTP/3 at the edge`, then `Revert "Enable HTTP/3 at the edge"`."""
    if not new.is_revert or old.is_revert:
        return None
    undone = _keys(new.words)
    if undone <= _keys(old.words) and 2 * len(undone) > len(old.words):
        return "the new one reverts the old"
    return None


def given_up(old: Claim, new: Claim) -> str | None:
    """Tells a thing given up: `Styles use Sass`, then `Styles use Tailwind instead of Sass`."""
    gone = _keys(new.given_up)
    if not gone or not gone <= _keys(old.words) or old.is_negated or _is_past(old):
        return None
    if gone & _keys(new.words):
        return None
    old_subject = _keys(old.words) - gone
    new_subject = _keys(_subject(new))
    if new_subject:
        is_same_subject = old_subject <= new_subject or new_subject <= old_subject
    else:  # given up everywhere, so it is enough that the old one chose it
        is_same_subject = bool(gone & _keys(_choices(old)))
    if is_same_subject:
        return f'the new one gives up "{_shown(new.given_up)}"'
    return None


def opposite(old: Claim, new: Claim) -> str | None:
    """Tells opposites: `Warm the cache before a release`, then `Warm the cache after a release`."""
    old_words, new_words = words_of(old.text), words_of(new.text)
    if len(old_words) != len(new_words):
        return None
    pairs = [(was, now) for was, now in zip(old_words, new_words, strict=True) if was != now]
    if len(pairs) == 1 and any(set(pairs[0]) <= set(group.split("/")) for group in _OPPOSITES):
        was, now = pairs[0]
        return f'the old one says "{was}", and the new one "{now}"'
    return None


def negation(old: Claim, new: Claim) -> str | None:
    """Tells a denial, either way: `Refunds need approval` and `Refunds do not need approval`."""
    if old.is_negated == new.is_negated or not (old.words and new.words):
        return None
    denied, held = (old, new) if old.is_negated else (new, old)
    # "Calls are not retried" also denies that they are retried after 5 seconds.
    said = [word for word in held.words if word.key in _keys(denied.words) or not word.is_amount]
    is_same = [word.key for word in said] == [word.key for word in denied.words]
    # "We no longer use Jest" denies every use of it.
    tools = [word for word in new.words if word.after in ("use", "uses", "using")]
    is_disused = new.is_negated and tools == new.words and _keys(tools) <= _keys(_choices(old))
    if is_same or is_disused:
        return f'one holds "{_shown(denied.words)}", and the other denies it'
    return None


def another_value(old: Claim, new: Claim) -> str | None:
    """Tells a new value: `Tokens last 60 minutes`, then `Tokens last 15 minutes`."""
    if old.is_negated or new.is_negated or new.is_revert or new.given_up or _is_past(old):
        return None
    was = _value(old, new)
    now = _value(new, old)
    if not (was and now):
        return None
    old_subject = [word for word in old.words if word not in was]
    new_subject = [word for word in new.words if word not in now]
    if not new_subject or not _is_one_slot(was[0], now[0], new):
        return None
    if not now[0].is_amount and any(map(_is_chosen, new_subject)):
        return None  # "Sentry on iOS" and "Sentry on Android" have one value, in two places
    before, after = _keys(old_subject), _keys(new_subject)
    # "Sessions now live in Redis" may leave out one word of "session data".
    is_shortened = new.tells_of_change and after <= before and len(before - after) == 1
    if after == before or is_shortened:
        return f'the new one has "{_shown(now)}" in place of "{_shown(was)}"'
    return None


RULES = (revert, given_up, opposite, negation, another_value)


def _value(claim: Claim, other: Claim) -> list[Word]:
    """Find the first value that only this claim has, with the rest of its name."""
    shared = _keys(other.words)
    for place, word in enumerate(claim.words):
        if word.key not in shared and _is_value(claim, place):
            value = [word]
            for following in claim.words[place + 1 :]:
                if following.kind != "name" or following.after != value[-1].text.lower():
                    break
                value.append(following)
            return value
    return []


def _is_value(claim: Claim, place: int) -> bool:
    """Tell a value from a name or a number that says which thing is meant, as in "worker 2"."""
    word = claim.words[place]
    if word.kind == "plain":
        is_last = place == len(claim.words) - 1 and place > 1  # not "the build is slow"
        is_noun = not word.text.endswith(("ed", "ing", "ly"))
        return word.after in _BEFORE_TOOL or (is_last and is_noun and word.after in _BEFORE_NOUN)
    if word.kind == "number":
        if place == 0 or word.after in ("for", "of"):
            return False
        previous = claim.words[place - 1]
        if previous.text.lower() != word.after or word.after in _BEFORE_LIMIT:
            return True  # "has 4 threads"
        return previous.after in BEFORE_VALUE or previous.text.endswith("s")  # "on port 80"
    return word.is_amount or word.after in BEFORE_VALUE


def _is_one_slot(was: Word, now: Word, new: Claim) -> bool:
    """Tell whether two values answer one question, as "in Redis" and "with JWT" do not."""
    if {was.kind, now.kind} <= {"plain", "name"}:
        if was.key in now.key or now.key in was.key:
            return False  # Postgres and PostgreSQL
        if new.tells_of_change:
            return True
        are_alike = was.kind == now.kind or now.after in _BEFORE_TOOL
        return are_alike and was.after.removesuffix("s") == now.after.removesuffix("s")
    return was.kind == now.kind


def _subject(claim: Claim) -> list[Word]:
    """The words of a claim that say where its choice applies."""
    taken_up = _keys(claim.taken_up)
    return [
        word
        for word in claim.words
        if word.key not in taken_up and not _is_chosen(word) and word.after not in _BEFORE_TOOL
    ]


def _choices(claim: Claim) -> list[Word]:
    return [word for word in claim.words if word.after in BEFORE_VALUE]


def _is_chosen(word: Word) -> bool:
    return word.kind != "plain" and word.after in BEFORE_VALUE


def _is_past(claim: Claim) -> bool:
    """Tell whether a claim is of something that was done, or that happened."""
    words = re.findall(r"\w+", claim.text.lower())
    if not words or "is" in words:
        return False
    return words[0] in _CHORES or "was" in words


def _keys(words: Iterable[Word]) -> set[str]:
    return {word.key for word in words}


def _shown(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)
