id: elided-code
class: A
message: This comment took the place of $LINES of real code.
fix: >-
  Put the code back, or edit only the lines that change. Nothing fills in a comment like this one.
  If the code is meant to go, delete the comment as well.
why: What the comment calls unchanged is gone from the file.
check: elided-code
examples:
  bad:
    - path: cart.py
      before: "def total(cart):\n    check(cart)\n    price = add(cart)\n    return price\n"
      after: "def total(cart):\n    # ... existing code ...\n    return round(price)\n"
    - path: routes.ts
      before: "app.get('/a', a)\napp.get('/b', b)\napp.get('/c', c)\n"
      after: "app.get('/a', newA)\n// rest of the routes remain unchanged\n"
    - path: Cart.java
      before: "class Cart {\n  int a() { return 1; }\n  int b() { return 2; }\n}\n"
      after: "class Cart {\n  /* other methods omitted for brevity */\n}\n"
    - path: compose.yaml
      before: "services:\n  web: {image: web}\n  db: {image: db}\n"
      after: "services:\n  web: {image: web2}\n  # ... other services\n"
    - path: cart.rs
      before: "fn total() {\n    check();\n    add();\n}\n"
      after: "fn total() { /* ... existing code ... */ }\n"
  good:
    - path: sync.go
      before: "package p\nfunc f() {\n\tif same {\n\t\tlog()\n\t\tsave()\n\t}\n}\n"
      after: "package p\nfunc f() {\n\tif same {\n\t\t// unchanged\n\t\treturn\n\t}\n}\n"
    - path: cart.py
      before: "def total(cart):\n    return add(cart)\n"
      after: "def total(cart):\n    # ... existing code ...\n    return add(cart)\n"
    - path: parse.go
      before: "package p\nvar head = a()\nvar rest = b()\n"
      after: "package p\n// The rest of the file is read lazily, to save memory.\nvar all = c()\n"
    - path: prompt.py
      before: "PROMPT = '''\nEdit the file.\nBe brief.\n'''\n"
      after: "PROMPT = '''\n# ... existing code ...\n'''\n"
