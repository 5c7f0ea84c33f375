id: conflict-markers
class: A
message: A merge conflict was left unresolved here.
fix: Keep the right side, or join the two, and delete all three marker lines.
why: With both versions and git's markers in it, the file does not run or read as intended.
everywhere: true
check: conflict-markers
examples:
  bad:
    - "<<<<<<< HEAD\nlimit = 1\n=======\nlimit = 2\n>>>>>>> topic\n"
    - "limit = 2\n>>>>>>> 1a2b3c4 (Raise the limit)\n"
    - "<<<<<<< Updated upstream\nlimit = 1\n"
    - path: README.md
      code: "```sh\nmake\n```\n<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> origin/main\n"
    - path: tests/test_limit.py
      code: "<<<<<<< HEAD\nassert limit() == 1\n=======\nassert limit() == 2\n>>>>>>> topic\n"
    - path: Cart.java
      code: "class A {\n  <<<<<<< HEAD\n  int a;\n  =======\n  int b;\n  >>>>>>> main\n}\n"
  good:
    - path: merge.js
      code: "/* Git writes:\n\n  <<<<<<< HEAD\n  a\n  =======\n  b\n  >>>>>>> main\n*/\n"
    - "Credits\n=======\n"
    - ">>>>>>> and this is what she wrote back\n"
    - path: docs/merging.md
      code: "```\n<<<<<<< HEAD\nmine\n=======\nyours\n>>>>>>> topic\n```\n"
    - path: tests/fixtures/both.txt
      code: "<<<<<<< HEAD\nmine\n=======\nyours\n>>>>>>> topic\n"
    - path: tests/test_merge.py
      code: "BOTH = '''\n<<<<<<< HEAD\nmine\n=======\nyours\n>>>>>>> topic\n'''\n"
