id: protected-path
class: A
message: Only people may change $PATH.
fix: Leave the file as it was, and tell the person you work for what it needs.
why: The team has set these paths aside because a mistake in them is costly or hard to undo.
everywhere: true
check: agent-writes-to
examples:
  bad:
    - {path: infra/prod/db.tf, code: "size = 1", agent: true, with: &paths {paths: [infra/prod/, "*.pem"]}}
    - {before: {keys/ca.pem: x}, after: {keys/ca.pem: null}, agent: true, with: *paths}
  good:
    - {path: infra/prod/db.tf, code: "size = 1", with: *paths}
    - {path: infra/production.md, code: "# Notes", agent: true, with: *paths}
