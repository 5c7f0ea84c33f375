"""Brings a repository into the cache, reading only the blobs that are not there yet."""

from __future__ import annotations

import gc
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from hookshield.errors import ShieldError
from hookshield.files import decode, read_bytes
from hookshield.git import REGULAR_MODES
from hookshield.router.index.facts import Facts, unreadable, walk
from hookshield.router.index.filing import own_name, sources_of, use_key
from hookshield.router.index.languages import MAX_BYTES, is_ours, language_of, read_facts
from hookshield.router.index.manifests import is_manifest
from hookshield.router.index.records import Source
from hookshield.router.index.snapshot import Snapshot, Summary
from hookshield.router.index.store import Damaged, Record, Role, Store, pack
from hookshield.router.index.summary import summarise

_WORTH_A_POOL = 400_000  # bytes
_MOST_WORKERS = 8
_FILES_AT_ONCE = 400

Job = tuple[str, bytes | None]  # a key, `language:blob`, and the content unless it is too large


def index_source(source: Source, store: Store) -> Snapshot:
    files = None
    key = source.commit or ""
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", key):
        files = _Files(source)
        key = hashlib.sha256(json.dumps(files.ids, sort_keys=True).encode()).hexdigest()
    if (held := store.snapshot(key)) is None:
        _add(key, files or _Files(source), store)
        held = store.snapshot(key)
    if held is None:
        raise Damaged
    return Snapshot(source, store, held[0], Summary.from_json(held[1]))


class _Files:
    """The files of a commit or work tree, with an id for the content of each."""

    def __init__(self, source: Source) -> None:
        self._git = git = source.git
        self._on_disk: dict[str, str] = {}
        entries = git.tree(source.commit) if source.commit else git.index()
        self.ids = {path: each.id for path, each in entries.items() if each.mode in REGULAR_MODES}
        if not source.commit:
            for path in git.names("ls-files", "-z", "--modified") + git.untracked():
                self._look_on_disk(path)

    def _look_on_disk(self, path: str) -> None:
        full = os.path.join(self._git.cwd, path)
        self.ids.pop(path, None)
        if os.path.islink(full) or not os.path.isfile(full):
            return
        self.ids[path] = ""
        if is_ours(path) and (language_of(path) or is_manifest(path)):
            size = os.path.getsize(full)
            content = read_bytes(full) if size <= MAX_BYTES else b""
            # Named as git would name it, so that the facts still serve once it is committed.
            self.ids[path] = hashlib.sha1(b"blob %d\0%b" % (size, content)).hexdigest()
            self._on_disk[self.ids[path]] = full

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        wanted = set(ids)
        on_disk = {each: os.path.getsize(self._on_disk[each]) for each in wanted & {*self._on_disk}}
        return self._git.sizes(sorted(wanted - on_disk.keys())) | on_disk

    def contents(self, sizes: Mapping[str, int]) -> Iterator[tuple[str, bytes | None]]:
        for each, size in sizes.items():
            if size > MAX_BYTES:
                yield each, None
            elif each in self._on_disk:
                yield each, read_bytes(self._on_disk[each])
        small = (each for each, size in sizes.items() if size <= MAX_BYTES)
        yield from self._git.blobs(each for each in small if each not in self._on_disk)


def _add(key: str, files: _Files, store: Store) -> None:
    ours = {path: each for path, each in files.ids.items() if is_ours(path)}
    keys = {path: f"{language_of(path)}:{each}" for path, each in ours.items() if language_of(path)}
    wanted = set(keys.values())
    _read_blobs(wanted - store.blobs(wanted).keys(), files, store)
    held = store.blobs(wanted)
    manifests = {path: each for path, each in ours.items() if is_manifest(path)}
    contents = dict(files.contents(files.sizes(manifests.values())))
    try:
        about = {path: json.loads(held[each][1]) for path, each in keys.items()}
    except (KeyError, ValueError, TypeError) as error:
        raise Damaged from error
    summary = summarise({path: contents[each] for path, each in manifests.items()}, about)
    rows = {path: held[keys[path]][0] if path in keys else 0 for path in files.ids}
    store.add_snapshot(key, summary, rows)


def _read_blobs(keys: set[str], files: _Files, store: Store) -> None:
    by_id: dict[str, list[str]] = {}
    for key in keys:
        by_id.setdefault(key.partition(":")[2], []).append(key)
    sizes = files.sizes(by_id)
    jobs = ((key, content) for each, content in files.contents(sizes) for key in by_id[each])
    batches = iter(lambda: list(islice(jobs, _FILES_AT_ONCE)), [])
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    if workers == 1 or sum(sizes.values()) < _WORTH_A_POOL:
        for batch in batches:
            store.add_blobs(list(map(_record, batch)))
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Syntax trees are many small objects and no cycles, so collecting less often saves a third.
    with ProcessPoolExecutor(workers, initializer=gc.set_threshold, initargs=(100_000,)) as pool:
        try:
            for batch in batches:
                store.add_blobs(list(pool.map(_record, batch, chunksize=4)))
        except BrokenProcessPool as error:
            raise ShieldError("a parser was killed, perhaps for want of memory") from error


def _record(job: Job) -> Record:
    key, content = job
    language = key.partition(":")[0]
    if content is not None:
        facts = read_facts(language, decode(content))
    else:
        facts = unreadable(f"is over {MAX_BYTES >> 20} MB, and was not read")
    filed: dict[str, list[object]] = {}
    for chain, sites in facts.uses.items():
        filed.setdefault(use_key(chain), []).append((chain, sites))
    names = [(name, Role.USES.value) for name in filed] + _defined_names(facts)
    about = json.dumps([facts.imports, facts.problem])
    return Record(
        key, about, pack(facts.module), pack(filed), [n for n in names if n[0].isprintable()]
    )


def _defined_names(facts: Facts) -> list[tuple[str, int]]:
    names = set()
    for dotted, definition in walk(facts.module):
        if definition.kind != "alias":
            names.add((own_name(dotted).lower(), Role.DEFINES.value))
        names.update((name, Role.DERIVES.value) for name in sources_of(dotted, definition))
    return list(names)
