id: secret
class: A
message: This looks like $WHAT.
fix: >-
  Read it from the environment or a secret store, and write a placeholder in examples. If it was
  committed, take it out of that commit too; if it was ever shared, revoke it.
why: Anyone who can read the repository, or its history, can use it.
everywhere: true
every_commit: true
check: secret
examples:
  bad:
    - 'token = "ghp_<<alnum:36>>"'
    - "AWS_ACCESS_KEY_ID=AKIA<<base32:16>>"
    - "aws_secret_access_key = <<alnum:40>>"
    - "# curl -H 'PRIVATE-TOKEN: glpat-<<alnum:20>>'"
    - "slack: xoxb-<<digits:12>>-<<digits:13>>-<<alnum:24>>"
    - 'Stripe.apiKey = "sk_live_<<alnum:24>>";'
    - 'const maps = "AIza<<alnum:35>>"'
    - "_authToken=npm_<<alnum:36>>"
    - 'client = Anthropic(api_key="sk-ant-api03-<<alnum:95>>")'
    - "OPENAI_API_KEY=sk-proj-<<alnum:120>>"
    - "-----BEGIN RSA PRIVATE KEY-----\n<<alnum:64>>\n<<alnum:63>>\n-----END RSA PRIVATE KEY-----\n"
    - '{"private_key": "-----BEGIN PRIVATE KEY-----\n<<alnum:64>>\n<<alnum:63>>\n"}'
    - "DATABASE_URL=postgres://app:<<alnum:20>>@db.acme.io/app"
  good:
    - 'token = os.environ["GITHUB_TOKEN"]'
    - "GITHUB_TOKEN=ghp_<<alnum:4>>xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
    - "AWS_ACCESS_KEY_ID=AKIA<<base32:9>>EXAMPLE"
    - 'publishable = "pk_live_<<alnum:24>>"'
    - "sha256 = <<hex:64>>"
    - "-----BEGIN PUBLIC KEY-----\n<<alnum:64>>\n<<alnum:63>>\n-----END PUBLIC KEY-----\n"
    - 'if text.startswith("-----BEGIN RSA PRIVATE KEY-----"):'
    - "DATABASE_URL=postgres://app:${DB_PASSWORD}@db.acme.io/app"
    - 'class="task-<<alnum:48>>"'
