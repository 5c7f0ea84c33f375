"""`shield report` on what real hooks recorded."""

import datetime

from keys import Key
from kit import CONFLICT, NO_EVAL, Folder

SHIELD = ".shields/local/no-eval.yaml"


def report(repo, *args, **options):
    return repo.shield("report", "--format", "json", *args, **options).json


def block_and_mend(repo, name="a.txt"):
    repo.stage({name: CONFLICT})
    for _ in range(2):
        repo.git("commit", "-m", "Bad", code=1)
    repo.stage({name: "mine\n"})
    repo.git("commit", "-m", "Good")


def clone(repo, path):
    repo.git("clone", "-q", repo.remote, path)
    return Folder(path)


def test_an_empty_ledger(repo):
    assert "No hook has run here yet" in repo.shield("report", "--html", "r.html").stdout
    assert report(repo)["caught_share"] is None
    assert "Nothing recorded yet" in repo.read("r.html")


def test_caught_and_escaped(repo):
    repo.shield("init")
    block_and_mend(repo)
    repo.commit({"b.txt": CONFLICT})
    repo.shield("check", "--range", "HEAD~1..HEAD", env={"CI": "true"}, code=1)
    result = report(repo)
    assert (result["caught"], result["escaped"], result["caught_share"]) == (1, 1, 0.5)
    (row,) = result["shields"]
    assert (row["id"], row["fired"], row["fixed"]) == ("conflict-markers", 2, 1)
    assert "1 of 2 (50%*)" in repo.shield("report").stdout
    tomorrow = datetime.date.today() + datetime.timedelta(days=1)
    assert report(repo, "--since", str(tomorrow))["shields"] == []


def test_the_page_keeps_text_as_text_and_loads_nothing(repo):
    soon = datetime.date.today() + datetime.timedelta(days=3)
    repo.publish({"a.py": f"a = 1  # shield: allow secret until={soon} -- <script>x</script>\n"})
    assert "in 3 days" in repo.shield("report", "--html", "r.html").stdout
    page = repo.read("r.html")
    assert "&lt;script&gt;x" in page
    assert not any(text in page for text in ("<script", "src=", "href=", "url("))


def test_clones_and_ci_share_through_the_remote(repo, tmp_path):
    repo.shield("init")
    block_and_mend(repo)
    repo.shield("report", "--share")
    for job in ("one", "two"):
        runner = clone(repo, tmp_path / job)
        runner.write({f"{job}.txt": CONFLICT})
        runner.git("add", "-A")
        runner.git("commit", "-m", "Bad")
        runner.shield("check", "--range", "HEAD~1..HEAD", env={"CI": "true"}, code=1)
        runner.shield("report", "--share", env={"CI": "true"})
    assert len(repo.git("ls-remote", "origin", "refs/hookshield/*").splitlines()) == 2
    for reader in (repo, clone(repo, tmp_path / "lead")):
        merged = report(reader, "--fleet")
        assert (merged["caught"], merged["escaped"]) == (1, 2)


def test_a_reason_that_was_never_pushed_is_not_shared(repo):
    repo.publish({SHIELD: NO_EVAL})
    repo.shield("init")
    repo.stage({"a.py": "eval(a)  # shield: allow no-eval -- private words\n"})
    repo.git("commit", "-m", "Waived")
    ref = repo.shield("report", "--share", "--format", "json").json["ref"]
    remote = Folder(repo.remote)
    assert remote.git("grep", "-c", "no-eval", ref)
    remote.git("grep", "private", ref, code=1)


def test_a_failure_to_share_is_reported_later(repo):
    repo.write({".shields/config.yaml": "ledger: {share: true, remote: nowhere}\n"})
    repo.shield("report", "--share", code=2)
    assert "could not share its ledger" in repo.shield("report").stderr


def test_an_unreachable_repository_is_named(repo, tmp_path):
    listed = f"repos: [{{name: app, url: {repo.remote}}}, {{name: gone, url: {tmp_path}/gone}}]\n"
    repo.write({"fleet.yaml": listed})
    result = report(repo, "--fleet", "fleet.yaml", code=1)
    assert (result["scope"], result["unreachable"]) == ("2 repositories", ["gone"])


def test_a_shield_that_keeps_being_waived_comes_back_for_review(repo):
    repo.publish({SHIELD: NO_EVAL})
    repo.shield("init")
    waived = "".join(f"eval({x})  # shield: allow no-eval -- our own text\n" for x in "abc")
    repo.stage({"a.py": waived})
    repo.git("commit", "-m", "Waived")
    assert "queued no-eval" in repo.shield("report", "--propose").stderr
    assert "our own text" in repo.shield("review", "--format", "json").stdout
    assert "waiting for review" in repo.shield("report", "--propose").stderr


def test_a_correction_is_watched_from_its_approval(repo, tmp_path):
    repo.publish({"a.py": "page = requests.get(url)\n", "b.py": "feed = requests.get(link)\n"})
    fix = repo.publish({"a.py": "page = requests.get(url, timeout=5)\n"})
    repo.shield("draft", "--commit", fix, "--id", "timeouts")
    assert report(repo)["corrections"] == []
    repo.shield("approve", "timeouts", "--key", Key(tmp_path, "reviewer"))
    result = report(repo)
    (row,) = result["corrections"]
    assert (row["state"], row["remaining_hits"], result["escaped"]) == ("watching", 1, 1)
    repo.write({"c.py": "requests.get(other)\n"})
    assert report(repo)["corrections"][0]["state"] == "recurred"
