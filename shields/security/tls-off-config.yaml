id: tls-off-config
class: B
message: This turns off the check of the server's certificate.
fix: >-
  Leave verification on. For a private or self-signed certificate, give the tool that authority's
  certificate instead.
why: >-
  What a build downloads without the check may come from anyone on the network path. This is
  `tls-off` for build files and settings.
tests: skip
files:
  - "*Dockerfile*"
  - Containerfile
  - Makefile
  - "*.mk"
  - Jenkinsfile
  - "*.yml"
  - "*.yaml"
  - package.json
  - .npmrc
  - .yarnrc
  - .env*
ignores: [.shields/, shields/, "*.md"]
regex: >-
  ^[^#\n]*(\bcurl( [^#|;&\n]*)? (--insecure|-[fgiILNOqsSv46]*k[a-zA-Z]*)(\s|$)|--no-check-certificate|http\.ssl[vV]erify[ ="']+false|strict-ssl[ =]+false|NODE_TLS_REJECT_UNAUTHORIZED["']?[ =:]+["']?0|GIT_SSL_NO_VERIFY["']?[ =:]+["']?(1|true))
examples:
  bad:
    - {path: Dockerfile, code: "RUN curl -fsSk https://example.com/tool.tgz | tar xz"}
    - {path: Makefile, code: "tool:\n\twget --no-check-certificate $(URL)"}
    - {path: .github/workflows/ci.yml, code: "env:\n  NODE_TLS_REJECT_UNAUTHORIZED: '0'"}
    - {path: .npmrc, code: "strict-ssl=false"}
  good:
    - {path: Dockerfile, code: "# curl -k is not needed\nRUN curl -fsS $URL | sort -k 2"}
    - {path: .npmrc, code: "cafile=corp.pem"}
    - {path: README.md, code: "curl -k https://localhost:8443"}
