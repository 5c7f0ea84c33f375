id: secret
class: A
message: This looks like a live credential.
fix: Read it from the environment or a secret store, and revoke it if it was ever shared.
why: Anyone who can read the repository, or its history, can use it.
everywhere: true
every_commit: true
check: secret
examples:
  bad: ['token = "ghp_<<alnum:36>>"']
  good: ['token = os.environ["GITHUB_TOKEN"]']
