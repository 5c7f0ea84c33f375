id: stub-replaces-code
class: B
language: [python, javascript, typescript, go, rust, java]
message: "`$NAME` did real work, and is now a stub."
fix: Put the body back and fix what fails. If nothing needs the function, remove it and its callers.
why: Its callers go on as before, and get nothing done or a made-up answer.
tests: skip
ignores: ["*.pyi", "*[Mm]ock*", "*[Ff]ake*", "*[Ss]tub*", examples/]
check: stub-replaces-code
examples:
  bad:
    - language: python
      before: "def save(order):\n    db.add(order)\n    db.commit()\n"
      after: "def save(order):\n    pass\n"
    - language: python
      before: "def rates(client):\n    return client.get('/rates').json()\n"
      after: "def rates(client):\n    # Sample data for now\n    return {'EUR': 1}\n"
    - language: typescript
      before: "function allowed(user) {\n  return roles.has(user.role)\n}"
      after: "function allowed(user) {\n  return true // temporary\n  return roles.has(user.role)\n}"
    - language: go
      before: "package a\nfunc Load() (*T, error) {\n\treturn read(path)\n}"
      after: "package a\nfunc Load() (*T, error) {\n\treturn nil, errors.New(\"not implemented\")\n}"
    - language: rust
      before: "fn sum(all: &[u32]) -> u32 {\n    all.iter().sum()\n}"
      after: "fn sum(all: &[u32]) -> u32 {\n    todo!()\n}"
    - language: java
      before: "class A { List<B> all() {\n return store.load();\n} }"
      after: "class A { List<B> all() {\n // Simplified\n return List.of();\n} }"
  good:
    - {language: python, code: "def save(order):\n    raise NotImplementedError\n"}
    - language: python
      before: "class A(ABC):\n    def save(self):\n        db.commit()\n"
      after: "class A(ABC):\n    @abstractmethod\n    def save(self):\n        pass\n"
    - language: typescript
      before: "function price(n) {\n  const whole = floor(n)\n  return pad(whole)\n}"
      after: "function price(n) {\n  // For now, one format for all.\n  return format(n)\n}"
    - language: go
      before: "package a\nfunc Enabled() bool {\n\treturn flags.On(\"cart\")\n}"
      after: "package a\nfunc Enabled() bool {\n\treturn true\n}"
    - language: java
      before: "class A { void close() {\n pool.stop();\n} }"
      after: "class A { void close() {\n // No-op: the pool is shared.\n} }"
