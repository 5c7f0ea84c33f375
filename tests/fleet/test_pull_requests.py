"""`mode: pr`, with the real `gh` against a stand-in for GitHub's REST API."""

import json
import shutil
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import pytest

from fleetkit import NO_EXEC
from kit import NO_EVAL

BRANCH = "hookshield/deploy"
PULLS = "/repos/acme/api/pulls"


class Pulls(list):
    """List, create and update, as docs.github.com/rest/pulls/pulls describes them."""

    refusals = ()

    def answer(self, method, url, body):
        if self.refusals:
            (status, message), *self.refusals = self.refusals
            return status, {"message": message}
        if (method, url.path) == ("GET", PULLS):
            query = dict(parse_qsl(url.query))
            return 200, self.matching(query["state"], query["head"], query["base"])
        if (method, url.path) == ("POST", PULLS):
            label, number = f"acme:{body['head']}", len(self) + 1
            if self.matching("open", label, body["base"]):
                return 422, {"message": "Validation Failed"}
            ends = {"head": {"ref": body["head"], "label": label}, "base": {"ref": body["base"]}}
            link = f"https://github.localhost/acme/api/pull/{number}"
            self.append(body | ends | {"number": number, "state": "open", "html_url": link})
            return 201, self[-1]
        for pull in self:
            if (method, url.path) == ("PATCH", f"{PULLS}/{pull['number']}"):
                pull.update(body)
                return 200, pull
        return 404, {"message": "Not Found"}

    def matching(self, *wanted):
        return [x for x in self if (x["state"], x["head"]["label"], x["base"]["ref"]) == wanted]


@pytest.fixture
def pulls(fleet, serve, monkeypatch):
    if not shutil.which("gh"):
        pytest.skip("gh is not installed")
    made = Pulls()

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            sent = self.read_body()
            status, value = made.answer(self.command, urlsplit(self.path), json.loads(sent or "0"))
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

        def read_body(self):
            if self.headers["Transfer-Encoding"] != "chunked":
                return self.rfile.read(int(self.headers["Content-Length"] or 0))
            body = b""
            while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
                body += chunk
            return body

        do_GET = do_POST = do_PATCH = respond

    # gh speaks plain HTTP to github.localhost, and all that it sends goes to this proxy.
    proxy = f"http://{serve(Handler)}"
    quiet = {"GH_NO_UPDATE_NOTIFIER": "1", "DO_NOT_TRACK": "1", "GH_TOKEN": "test"}
    for name, value in {"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, **quiet}.items():
        monkeypatch.setenv(name, value)
    url = "https://github.localhost/acme/api.git"
    fleet.root.git("config", "--global", f"url.{fleet.remote('api')}.insteadOf", url)
    fleet.add("api", url=url, mode="pr")
    return made


def squash_merge(fleet, branch=BRANCH):
    clone = fleet.clone("api")
    clone.git("merge", "--squash", f"origin/{branch}")
    clone.publish()


def test_one_pull_request_is_opened_and_then_updated(fleet, pulls):
    before = fleet.tip("api")
    assert "acme/api/pull/1" in fleet.release(NO_EVAL).stdout
    assert "0 changed now" in fleet.shield("deploy").stdout
    fleet.release(NO_EXEC)
    (pull,) = pulls
    assert (pull["title"], pull["base"]["ref"]) == ("Deploy shield release 2", "trunk")
    assert "Add shield no-exec" in pull["body"]
    assert (fleet.tip("api"), fleet.states()) == (before, {"api": "pending"})
    squash_merge(fleet)
    assert fleet.states() == {"api": "current"}


def test_a_closed_pull_request_is_not_pending(fleet, pulls):
    fleet.release(NO_EVAL)
    pulls[0]["state"] = "closed"
    assert fleet.states() == {"api": "behind"}
    assert "acme/api/pull/2" in fleet.shield("deploy").stdout


def test_a_rate_limit_is_waited_out_and_a_refusal_is_named(fleet, pulls):
    pulls.refusals = [(403, "Resource not accessible by personal access token")]
    assert "has no pull request: gh: Resource not" in fleet.shield("deploy", code=1).stderr
    pulls.refusals = [(403, "You have exceeded a secondary rate limit.")] * 2
    fleet.shield("deploy")
    assert len(pulls) == 1


def test_enrol_opens_one_pull_request_with_a_workflow(fleet, pulls):
    fleet.shield("fleet", "enrol")
    assert "acme/api/pull/1" in fleet.shield("fleet", "enrol").stdout
    assert len(pulls) == 1
    assert fleet.tip("api", "hookshield/enrol:.github/workflows/hookshield.yml")


def test_gitlab_is_asked_through_push_options(fleet):
    fleet.git("api", "config", "receive.advertisePushOptions", "true")
    fleet.hook("api", "env | grep ^GIT_PUSH_OPTION_ > options")
    fleet.add("api", mode="pr", forge="gitlab")
    fleet.release(NO_EVAL)
    options = (fleet.remote("api") / "options").read_text()
    assert "=merge_request.create\n" in options
    assert "=merge_request.target=trunk\n" in options


def test_the_branch_stays_mergeable_and_keeps_what_people_add(fleet):
    fleet.add("api", mode="pr")
    assert f"merge the branch {BRANCH}" in fleet.release(NO_EVAL).stdout
    squash_merge(fleet)
    fleet.release(NO_EXEC)
    fleet.clone("api", f"--branch={BRANCH}").publish({"fixed.py": ""})
    fleet.release(NO_EVAL.replace("class: A", "class: B"))
    squash_merge(fleet)
    assert fleet.states() == {"api": "current"}
    assert fleet.tip("api", "HEAD:fixed.py")


def test_an_edit_after_the_merge_is_repaired_on_the_same_branch(fleet):
    fleet.add("api", mode="pr")
    fleet.release(NO_EVAL)
    squash_merge(fleet)
    fleet.clone("api").publish({".shields/fleet/shields/no-eval.yaml": None})
    assert "1 changed now" in fleet.shield("deploy").stdout
    assert "0 changed now" in fleet.shield("deploy").stdout
    squash_merge(fleet)
    assert fleet.states() == {"api": "current"}
