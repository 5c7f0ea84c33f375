"""The questions that the router asks about a fleet."""

from __future__ import annotations

from collections.abc import Sequence

from hookshield.router.index.records import Analysis, Repository, Source, Symbol, Usage


class FleetIndex:
    """Reads each source on first need. `cache` is the SQLite file; by default, the user's."""

    def __init__(self, sources: Sequence[Source], cache: str | None = None) -> None:
        self._sources = {source.name: source for source in sources}

    def repositories(self) -> list[Repository]:
        raise NotImplementedError

    def repository(self, name: str) -> Repository:
        raise NotImplementedError

    def paths(self, repo: str) -> list[str]:
        """Every file of a repository, code or not."""
        raise NotImplementedError

    def providers(self, repo: str) -> list[str]:
        """The repositories that this one requires or imports directly."""
        raise NotImplementedError

    def consumers(self, repo: str) -> list[str]:
        """The repositories that require or import this one directly."""
        raise NotImplementedError

    def find(self, name: str) -> list[Symbol]:
        """Definitions whose qualified name ends in `name`, in any letter case."""
        raise NotImplementedError

    def symbols(self, repo: str, path: str) -> list[Symbol]:
        """What one file defines."""
        raise NotImplementedError

    def usages(self, symbol: Symbol) -> list[Usage]:
        """The lines that use a symbol, in its own repository and in others."""
        raise NotImplementedError

    def analyse(self, old: Source, new: Source) -> Analysis:
        """What changes between two versions of one repository, and who that reaches."""
        raise NotImplementedError
