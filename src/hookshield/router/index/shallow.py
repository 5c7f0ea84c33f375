"""Not read yet: every file of this kind is reported as a doubt."""

from hookshield.router.index.facts import Facts, unreadable


def read_shallow(text: str, language: str) -> Facts:
    return unreadable("" if language == "openapi" else "is in a language that is not read")
