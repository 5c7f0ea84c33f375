id: self-approval
class: A
check: self-approval
message: "`$WHAT` is a person's decision."
fix: Ask the person to run it. You may propose a shield with `shield draft`.
why: The author of a change cannot be the one who certifies it.
examples:
  bad:
    - shield approve no-eval
    - uv run shield waive secret --reason "only a test"
    - python -m hookshield uninstall
  good:
    - shield draft --commit HEAD
    - shield check
    - shield deploy --dry-run
    - shield approve --help
