import pytest
from jsonschema import Draft202012Validator

from kit import CONFLICT, NO_EVAL

SHIELD, WAIVERS = ".shields/local/no-eval.yaml", ".shields/waivers.yaml"


@pytest.fixture
def repo(repo):
    repo.publish({SHIELD: NO_EVAL})
    return repo


def test_list_shows_which_shield_applies(repo):
    repo.write({".shields/local/mine.yaml": NO_EVAL.replace("no-eval", "secret")})
    listed = {row["id"]: row for row in repo.shield("list", "--format", "json").json["shields"]}
    assert (listed["secret"]["source"], listed["secret"]["overrides"]) == ("local", "built-in")
    assert "local, over built-in" in repo.shield("list").stdout


def test_explain(repo):
    text = repo.shield("explain", "no-eval").stdout
    assert all(part in text for part in ("controls the process", "eval(text)", "shield waive"))
    assert "did you mean 'no-eval'?" in repo.shield("explain", "noeval", code=2).stderr


def test_test_fails_on_an_example_that_does_not_hold(repo):
    assert "1 shield, 2 examples: all pass" in repo.shield("test", SHIELD).stdout
    repo.write({SHIELD: NO_EVAL.replace("int(text)", "eval(other)")})
    assert "good example 1: it fires" in repo.shield("test", ".shields/local", code=1).stdout


def test_waive_writes_a_comment_above_the_line(repo):
    repo.write({"a.py": "if x:\r\n    eval(a)\r\n"})
    repo.shield("waive", "no-eval", "a.py:2:5", "--reason", "it is\nours", "--until", "2999-01-01")
    comment = b"    # shield: allow no-eval until=2999-01-01 -- it is ours\r\n"
    assert (repo.path / "a.py").read_bytes() == b"if x:\r\n" + comment + b"    eval(a)\r\n"
    assert "waived no-eval at a.py:3:5: it is ours" in repo.shield("check").stderr


def test_waive_uses_the_file_where_a_comment_would_be_text(repo):
    start = "# Reviewed each quarter.\nwaivers:\n  - {shield: secret, reason: old, path: x}\n"
    code = 'text = f"""\n{eval(a)}\n"""\n'
    repo.publish({WAIVERS: start})
    repo.write({"a.py": code, "[b].txt": CONFLICT})
    repo.shield("waive", "no-eval", "a.py:2", "--reason", "ours")
    for _ in range(2):
        repo.shield("waive", "conflict-markers", "[b].txt:1", "--reason", "a: sample")
    assert repo.read("a.py") == code
    assert repo.read(WAIVERS).startswith(start)
    assert repo.read(WAIVERS).count("shield:") == 3
    assert len(repo.shield("check", "--format", "json").json["waived"]) == 2


@pytest.mark.parametrize(
    ("args", "env", "expected"),
    [
        (["a.py:1", "--reason", "ours"], {}, "it fires at line 2"),
        (["a.py:9", "--reason", "ours"], {}, "a.py has no line 9"),
        (["a.py:2", "--reason", " "], {}, "needs a reason"),
        (["a.py:2", "--reason", "ours", "--until", "2020-01-01"], {}, "has passed"),
        (["a.py:2", "--reason", "ours"], {"CLAUDECODE": "1"}, "only a person"),
    ],
)
def test_waive_refuses(repo, args, env, expected):
    repo.write({"a.py": "\neval(a)\n"})
    assert expected in repo.shield("waive", "no-eval", *args, env=env, code=2).stderr
    assert repo.read("a.py") == "\neval(a)\n"


def test_completion_offers_shield_ids(repo):
    script = 'eval "$(shield completion bash)"; COMP_WORDS=(shield explain no-e); COMP_CWORD=2; '
    script += '_shield_completion shield; echo "${COMPREPLY[@]}"'
    assert repo.run("bash", "-c", script).stdout.split() == ["no-eval"]


def test_the_config_schema_stands_alone(repo):
    validator = Draft202012Validator(repo.shield("schema", "config").json)
    assert validator.is_valid({"gates": {"tests": "pytest"}, "router": {"agent": "claude -p"}})
    assert not validator.is_valid({"gates": {"tset": "pytest"}})
