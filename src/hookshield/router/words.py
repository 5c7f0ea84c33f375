"""English words and the words inside names, compared whatever their inflection."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[^\W_A-Z]+")
# These would otherwise be taken for `core`, `new` and `not`.
_UNINFLECTED = frozenset({"cors", "news", "note"})
_GAP = "..."
_GAP_WORDS = 6


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A form that `rename`, `renames`, `renamed` and `renaming` share. It need not be a word."""
    word = word.lower()
    if word in _UNINFLECTED:
        return word
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        root = word.removesuffix(ending)
        if root != word and len(root) > 2 and set(root) & set("aeiouy"):
            word = root
            break
    if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "sl":
        return word[:-1]
    return word[:-1] if len(word) > 3 and word.endswith("e") else word


def stems(text: str) -> list[str]:
    """The words of prose, a path or a name: `parseHTTPHeaders` has three."""
    return [stem(part) for part in _PART.findall(text)]


class Phrases:
    """Phrases to find among stems. `...` in one stands for up to six other words."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first: dict[str, list[tuple[str, list[str], list[str]]]] = {}
        for phrase in phrases:
            head, _, tail = phrase.partition(_GAP)
            if first := stems(head):
                self._by_first.setdefault(first[0], []).append((phrase, first, stems(tail)))

    def __bool__(self) -> bool:
        return bool(self._by_first)

    def __contains__(self, word: str) -> bool:
        """Whether this stem is a phrase by itself."""
        return any(start == 0 for start, _, _ in self.spans([word]))

    def spans(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """(start, end, phrase) of every match, from left to right."""
        for start, word in enumerate(words):
            for phrase, head, tail in self._by_first.get(word, ()):
                end = start + len(head)
                if list(words[start:end]) != head:
                    continue
                for resume in range(end, end + _GAP_WORDS + 1):
                    if list(words[resume : resume + len(tail)]) == tail:
                        yield start, resume + len(tail), phrase
                        break

    def find(self, words: Sequence[str]) -> str | None:
        """The first phrase that occurs."""
        return next((phrase for _, _, phrase in self.spans(words)), None)


def listed(items: Iterable[str], limit: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    names = list(dict.fromkeys(items))
    if len(names) > limit + 1:
        names = [*names[:limit], f"{len(names) - limit} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
