id: work-discarded
class: B
check: work-discarded
message: This `$WHAT` discards uncommitted work, which git cannot bring back.
fix: Run `git stash -u` first, or name only the files that you changed. Tell the person of any loss.
why: The work tree may hold the person's edits as well as yours.
examples:
  bad:
    - git reset --hard
    - git clean -fd
    - git checkout .
  good:
    - git reset --soft HEAD~1
    - git clean -nd
    - git stash -u && git reset --hard origin/main
