id: syntax-error
class: A
message: "This is no longer valid $FORMAT: $PROBLEM."
fix: >-
  Look at the brackets, quotes, commas and indentation on this line and just above it. Where a
  change needs several edits, make them in one write, so that the file parses after each.
why: The file parsed before this change. Now whatever loads it fails.
check: syntax-error
examples:
  bad:
    - {path: app.py, before: "def f():\n    return g(1)\n", after: "def f():\n    return g(1\n"}
    - {path: app.py, before: "if a:\n    b()\n", after: "if a:\nb()\n"}
    - {path: package.json, before: '{"a": 1, "b": 2}', after: '{"a": 1,}'}
    - {path: tsconfig.json, before: '{"a": 1} // one', after: '{"a": 1 "b": 2} // one'}
    - {path: Cargo.toml, before: "[a]\nb = 1\n", after: "[a]\nb = 1\nb = 2\n"}
    - {path: ci.yml, before: "a:\n  b: 1\n", after: "a:\n  b: 1\n c: 2\n"}
  good:
    - {path: app.py, before: "Id = int\n", after: "type Id = int\ndef f[T](x: T): ...\n"}
    - {path: app.py, before: "a = 1\n", after: "a = f\"{b[\"c\"]}\" + t'{d}'\n"}
    - {path: app.py, before: "print 'old'\n", after: "print 'new'\n"}
    - {path: tsconfig.json, before: '{"a": 1}', after: "{\n// why\n\"a\": 1,\n}"}
    - {path: stack.yaml, before: "a: b\n", after: "a: !Ref b\n"}
    - {path: chart/templates/a.yaml, before: "a: b\n", after: "{{- if .Values.a }}\na: b\n{{- end }}\n"}
    # This one is for conflict-markers to report.
    - {path: app.py, before: "a = 1\n", after: "<<<<<<< HEAD\na = 1\n=======\n>>>>>>> topic\n"}
    - {path: tests/fixtures/a.json, before: "{}", after: "{"}
