id: undeclared-import
class: B
language: [python, javascript, typescript, go]
message: $PACKAGE is imported here, and no manifest declares it.
fix: Check that the package exists and is the one you mean, then add it to $MANIFEST.
why: It works where it happens to be installed, and fails on a clean machine. Models also invent package names.
check: undeclared-import
examples:
  bad:
    - before: &python {pyproject.toml: "[project]\nname = 'app'\ndependencies = ['PyYAML', 'flask']\n"}
      after: {app/fetch.py: "from tenacity import retry\n"}
    - before: *python
      after: {app/web.py: "from flask_cors import CORS\n"}
    - before: &node
        package.json: '{"dependencies": {"zod": "4"}}'
        tsconfig.json: '{"compilerOptions": {"paths": {"@app/*": ["src/*"]}}}'
      after: {src/day.ts: 'import { format } from "date-fns/format"'}
    - before: &go {go.mod: "module example.com/app\n\nrequire example.com/log v1.2.0\n"}
      after: {main.go: "package main\n\nimport \"example.com/logger\"\n"}
  good:
    - before: *python
      after: {app/load.py: "import json, yaml\nfrom werkzeug import exceptions\nfrom app import web\n"}
    - before: *python
      after: {app/load.py: "try:\n    import orjson\nexcept ImportError:\n    orjson = None\n"}
    - before: *python
      after: {app/load.py: "import boto3\n"}
      with: {provided: [boto3]}
    - {path: fetch.py, code: "import tenacity\n"}
    - before: *node
      after: {src/a.ts: "import 'fs/promises'\nimport 'node:test'\nimport 'zod/v4'\nimport '@app/b'\n"}
    - before: *go
      after:
        main.go: |
          package main

          import (
          	"net/http"

          	"example.com/app/store"
          	"example.com/log/level"
          )
