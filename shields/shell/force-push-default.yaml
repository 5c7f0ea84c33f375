id: force-push-default
class: A
check: force-push-default
message: This push would overwrite or delete the shared branch $WHAT.
fix: Push to a branch of your own, or pull and push without force. Otherwise ask the person.
why: Other people's commits are lost, and every clone has to be repaired.
examples:
  bad:
    - git push -f origin main
    - git push --force-with-lease
    - git push origin +HEAD:main
    - git push origin --delete main
  good:
    - git push origin main
    - git push -f origin fix-login
    - git switch fix-login && git push -f
