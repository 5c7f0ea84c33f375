import pytest

from kit import CONFLICT, NO_EVAL, fake_token

LEAK = f"key = {fake_token()}\n"


@pytest.fixture
def repo(repo):
    repo.publish({".shields/local/no-eval.yaml": NO_EVAL})
    repo.shield("init")
    return repo


def test_a_commit_is_judged_from_the_index_and_says_how_to_go_on(repo):
    repo.stage({"a.py": "eval(a)\n"})
    repo.write({"a.py": "int(a)\n"})
    output = repo.run("git", "commit", "-m", "A", code=1).stderr
    assert 'shield waive no-eval a.py:1 --reason "..."' in output
    assert repo.run("git", "commit", "-qam", "A").output == ""


def test_a_merge_answers_only_for_what_neither_side_had(repo):
    repo.git("switch", "-qc", "topic")
    repo.publish({"both.txt": "mine\n", "mine.py": "eval(mine)\n"})
    repo.git("switch", "-q", "main")
    repo.publish({"both.txt": "theirs\n", "theirs.py": "eval(theirs)\n"})
    repo.run("git", "merge", "topic", code=1)
    repo.git("add", "-A")
    assert "1 blocking" in repo.run("git", "commit", "--no-edit", code=1).stderr
    repo.stage({"both.txt": "both\n"})
    repo.git("commit", "--no-edit")
    repo.git("push")


def test_a_push_says_what_goes_where_and_judges_every_ref(repo):
    repo.git("switch", "-qc", "bad")
    repo.commit({"a.py": "eval(a)\n"})
    repo.git("switch", "-q", "main")
    first, last = repo.commit({"notes.txt": CONFLICT}), repo.commit({"notes.txt": "fine\n"})
    assert "a.py:1" in repo.run("git", "push", "origin", "main", "bad", code=1).stderr
    said = f"shield: pushing 2 commits ({first[:7]} to {last[:7]}) to origin main\n"
    assert repo.run("git", "push", "-q").stderr == said


def test_a_secret_in_any_commit_stops_the_push(repo):
    leak = repo.commit({"app.cfg": LEAK})
    repo.commit({"app.cfg": None})
    output = repo.run("git", "push", code=1).stderr
    assert f"app.cfg:1:7, in commit {leak[:10]}" in output
    assert fake_token() not in output


def test_deletions_and_tags_of_blobs_pass(repo):
    repo.git("push", "-q", "origin", "main:done")
    repo.git("tag", "-am", "A file", "file", "HEAD:README.md")
    repo.git("push", "-q", "origin", ":done", "file")


def test_a_broken_shield_stops_git_but_not_its_own_repair(repo):
    repo.publish({".shields/local/no-eval.yaml": "id: [\n"})
    assert "no-eval.yaml" in repo.run("git", "commit", "--allow-empty", "-m", "A", code=1).stderr
    repo.stage({".shields/local/no-eval.yaml": NO_EVAL})
    repo.git("commit", "-m", "Mend")


def test_a_shield_raised_for_agents_stops_their_commits(repo):
    repo.publish({".shields/config.yaml": "shields: {no-eval: {class: B, agents: A}}"})
    repo.stage({"a.py": "eval(a)\n"})
    refusal = repo.run("git", "commit", "-m", "A", env={"CLAUDECODE": "1"}, code=1).stderr
    assert "ask a person" in refusal
    repo.git("commit", "-m", "A")
