id: fixup-on-default
class: A
message: $COMMIT ("$SUBJECT") is meant to be folded into another commit, and is going to $BRANCH.
fix: >-
  Run `git rebase -i --autosquash @{upstream}` and push again. If the commit that it mends is
  published already, give this one a subject of its own.
why: Once it is on the shared branch, it can no longer be folded in.
check: commit-subject
with:
  regex: "^(fixup|squash|amend)! "
examples:
  bad:
    - fixup! Add the cart
    - given: {commits: [Add the cart, squash! Add the cart, Add the till]}
    - given: {to: release/2, commits: [amend! Add the cart]}
      with: {branches: [release/*]}
  good:
    - Explain what fixup! commits are
    - given: {to: topic, commits: [Add the cart, fixup! Add the cart]}
    - given: {published: [Add the cart, fixup! Add the cart], commits: [Add the till]}
