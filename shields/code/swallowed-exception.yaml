id: swallowed-exception
class: B
message: This handler drops the error.
fix: Catch only the error that you expect, or log it, or raise it again.
why: A failure that nobody hears of comes back as wrong data.
variants:
  - language: python
    rule:
      kind: except_clause
      regex: '^except( (Base)?Exception)?:\s+pass$'
examples:
  bad: ["try:\n    run()\nexcept Exception:\n    pass\n"]
  good: ["try:\n    run()\nexcept KeyError:\n    pass\n"]
