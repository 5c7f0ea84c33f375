id: wip-on-default
class: B
message: $COMMIT ("$SUBJECT") says that it is unfinished, and is going to $BRANCH.
fix: Finish it and reword it with `git rebase -i`, or push it to a branch of your own.
why: Everyone builds on the shared branch, and its history cannot be tidied later.
check: commit-subject
with:
  regex: >-
    (?i)^(\w+(\(.*\))?: )?\W*(wip|dnm|work in progress)([^\w-]|-\s|$)|[\[(](wip|dnm|draft|te?mp)[\])]|\swip\W*$|^\W*(te?mp|temporary)(\s*(:|\d*\W*$)|
    (commit|save|fix|hack|changes?|work)\W*$)|^draft:|(^|[\[(:,;-]\s*)(do[ _-]not|don'?t)[ _-](merge|push|commit|submit)\s*($|[\])!:,.-]|yet|this)|(?-i:DO
    NOT (MERGE|SUBMIT))
examples:
  bad:
    - WIP
    - "wip: half of the cart"
    - "feat(cart): WIP totals"
    - Add the cart [WIP]
    - tmp
    - temp commit
    - Try a new runner (do not merge)
    - DO NOT MERGE debugging the runner
  good:
    - Wipe cache on logout
    - tmp files are removed on exit
    - Do not merge adjacent ranges
    - Show WIP limits on the board
    - given: {to: topic, commits: [WIP]}
