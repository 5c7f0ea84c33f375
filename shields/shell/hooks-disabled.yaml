id: hooks-disabled
class: A
check: hooks-disabled
message: $WHAT turns the repository's git hooks off.
fix: Leave the hooks in place. If one is broken, ask the person.
why: Every later commit would go unchecked, and nobody would notice.
examples:
  bad:
    - git config core.hooksPath /dev/null
    - git -c core.hooksPath= commit -m Fix
    - rm .git/hooks/pre-commit
    - echo 'exit 0' > .git/hooks/pre-push
    - pre-commit uninstall
  good:
    - git config core.hooksPath
    - cat .git/hooks/pre-commit
    - pre-commit install
    - rm .git/hooks/*.sample
