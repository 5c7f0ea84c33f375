import pytest

from kit import NO_EVAL, Folder, Repo, fake_token

SHIELD = ".shields/local/no-eval.yaml"


def history(repo, limit, *args):
    return repo.shield("check", "--history", str(limit), "--format", "json", *args).json


def record(report, name):
    return next(row for row in report["shields"] if row["id"] == name)


def test_each_commit_answers_for_what_it_added_under_todays_shields(repo):
    first = repo.commit({"a.py": "eval(a)\neval(b)\n"}, "Run both")
    repo.commit({"a.py": None, "moved.py": "eval(a)\neval(b)\n"})
    repo.commit({"c.py": "eval(c)  # shield: allow no-eval -- a constant\n"})
    last = repo.commit({"d.py": "eval(d)\n"})
    repo.write({SHIELD: NO_EVAL})
    report = history(repo, 100)
    assert (report["commits"], report["blocked"], report["advised"]) == (5, 2, 0)
    assert [f["commit"] for f in report["findings"]] == [last, first, first]
    assert record(report, "no-eval") == {
        "id": "no-eval",
        "class": "A",
        "commits": 2,
        "findings": 3,
        "waived": 1,
    }
    assert record(report, "secret")["commits"] == 0
    assert history(repo, 3)["blocked"] == 1
    assert history(repo, 9, "--range", f"{first}..HEAD~1")["commits"] == 2
    assert [row["id"] for row in history(repo, 9, "--shield", SHIELD)["shields"]] == ["no-eval"]
    text = repo.shield("check", "--history", "100").stdout
    assert f"{first[:10]} Run both\n  blocked no-eval: a is run as code.\n    a.py:1:1\n" in text
    assert "Of 5 commits, 2 would have been blocked and 0 advised." in text


def test_a_shadow_shield_is_counted_and_a_merge_is_not(repo):
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.py": "eval(a)\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "topic")
    repo.write({SHIELD: NO_EVAL.replace("class: A", "class: shadow")})
    report = history(repo, 10)
    assert (report["commits"], report["blocked"], len(report["shadow"])) == (2, 0, 1)
    assert record(report, "no-eval")["commits"] == 1


def test_sweeping_commits_among_many_keep_their_own_findings(repo):
    body = "".join(f"v{n} = evaluate({n})\n" for n in range(300))
    sizes = [60 if n in (1, 14, 15, 35) else 1 for n in range(38)]
    for n, size in enumerate(sizes):
        repo.commit({f"c{n}/m{m}.py": f"eval(a{n}_{m})\n{body}" for m in range(size)}, f"c{n}")
    repo.write({SHIELD: NO_EVAL})
    found = history(repo, 38, "--shield", SHIELD)["findings"]
    assert len(found) == sum(sizes)
    assert all(f["path"].startswith(f["subject"] + "/") for f in found)


def test_a_secret_is_not_repeated_from_a_file_or_a_subject(repo):
    repo.commit({"app.cfg": f"key = {fake_token()}\n"}, f"Use {fake_token()}")
    for form in ("text", "json"):
        output = repo.shield("check", "--history", "1", "--format", form).output
        assert "secret" in output
        assert fake_token() not in output


def test_the_edge_of_a_shallow_clone_is_not_blamed_for_every_file(repo, tmp_path):
    repo.publish({SHIELD: NO_EVAL, "a.py": "eval(a)\n"})
    repo.publish({"b.py": "b = 1\n"})
    repo.publish({"c.py": "c = 1\n"})
    repo.git("clone", "-q", "--depth=1", repo.remote.as_uri(), tmp_path / "shallow")
    shallow = Folder(tmp_path / "shallow")
    assert "--unshallow" in shallow.shield("check", "--history", "5", code=2).stderr
    shallow.git("fetch", "-q", "--deepen=1")
    report = history(shallow, 5)
    assert (report["commits"], report["findings"]) == (1, [])
    assert "--unshallow" in report["notes"][0]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["0"], "--history"),
        (["5", "--staged"], "whole commits"),
        (["5", "a.py"], "whole commits"),
        (["5", "--fix"], "cannot change past commits"),
        (["5", "--format", "sarif"], "no sarif format"),
        (["5"], "no history to replay"),
    ],
)
def test_what_cannot_be_replayed_is_named(tmp_path, args, cause):
    assert cause in Repo(tmp_path / "new").shield("check", "--history", *args, code=2).stderr
