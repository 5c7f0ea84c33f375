"""What a file is for, told from its path and its first lines."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookshield.engine.source import Source

COMMENT_LEADERS = ("#", "/", "*", "<!--", "--", ";", '"""', "%")

_TEST_FOLDERS = frozenset(
    {"test", "tests", "__tests__", "__mocks__", "spec", "specs", "e2e", "cypress"}
)
_FIXTURE_FOLDERS = frozenset(
    {"fixture", "fixtures", "__fixtures__", "testdata", "test_data", "test-data", "__snapshots__"}
    | {"test-fixtures", "test_fixtures", "testfixtures", "__testfixtures__"}
)
# These hold fixtures when they are among tests.
_DATA_FOLDERS = frozenset({"data", "resources", "samples", "snapshots", "golden", "cassettes"})
_VENDOR_FOLDERS = frozenset(
    {"vendor", "vendored", "_vendor", "third_party", "third-party", "node_modules", "site-packages"}
)
_DOCUMENTATION_FOLDERS = frozenset({"doc", "docs", "docs_src", "examples", "samples"})
_TEST_ENDINGS = ("_test", "_tests", "_spec", ".test", ".spec", ".cy", "-test", ".test-d")
_BUILT_ENDINGS = (".min.js", ".min.css", ".min.mjs", ".bundle.js", ".js.map", ".css.map")
_LOCK_ENDINGS = (".lock", "-lock.json", "-lock.yaml", "npm-shrinkwrap.json", "go.sum", ".lockfile")
_WARNINGS = (
    "be overwritten",
    "will be lost",
    "don't modify",
    "not be modified",
    "do not edit",
    "don't edit",
    "do not modify",
    "not be edited",
    "do not change",
)


def _folders(path: str) -> list[str]:
    return path.lower().split("/")[:-1]


def is_fixture(path: str) -> bool:
    """Data for tests, which may be wrong on purpose."""
    folders = _folders(path)
    return not _FIXTURE_FOLDERS.isdisjoint(folders) or not (
        _TEST_FOLDERS.isdisjoint(folders) or _DATA_FOLDERS.isdisjoint(folders)
    )


def is_test(path: str) -> bool:
    """Tests, their helpers and their fixtures."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return (
        stem in ("test", "tests", "conftest")
        or stem.startswith("test_")
        or stem.endswith((*_TEST_ENDINGS, "Test", "Tests"))
        or not _TEST_FOLDERS.isdisjoint(_folders(path))
        or is_fixture(path)
    )


def is_documentation(path: str) -> bool:
    """Prose, and the examples that go with it."""
    return is_prose(path) or not _DOCUMENTATION_FOLDERS.isdisjoint(_folders(path))


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc"))


def is_program(source: Source) -> bool:
    """In a language where text has to be quoted."""
    return source.language not in (None, "bash", "css", "html", "json", "markdown", "yaml")


def is_vendored(path: str) -> bool:
    return path.endswith(_BUILT_ENDINGS) or not _VENDOR_FOLDERS.isdisjoint(_folders(path))


def is_lock_file(path: str) -> bool:
    return path.endswith(_LOCK_ENDINGS)


def is_generated(source: Source) -> bool:
    """Its opening comments say that a tool wrote it and that people should not."""
    opening = source.text[:2000].lower()
    if "generated" not in opening:
        return False
    header = " ".join(
        line for line in opening.split("\n")[:25] if line.lstrip().startswith(COMMENT_LEADERS)
    )
    return "@generated" in header or ("generated" in header and any(w in header for w in _WARNINGS))


def is_handwritten(source: Source) -> bool:
    return not (is_vendored(source.path) or is_lock_file(source.path) or is_generated(source))
