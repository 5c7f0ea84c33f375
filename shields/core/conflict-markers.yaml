id: conflict-markers
class: A
message: A merge conflict was left unresolved.
fix: Keep the right side, or both, and delete the markers.
why: The file will not run or read as intended with both versions in it.
everywhere: true
regex: '^<{7} .*'
examples:
  bad: ["<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"]
  good: ["Credits\n=======\n"]
