id: ts-any
class: B
language: typescript
message: "`any` turns type checking off for this value and for all that comes from it."
fix: Give it its real type, or use `unknown` and narrow it.
why: A cast that silences the compiler leaves the mismatch for run time.
tests: skip
ignores: ["*.d.ts", "*.d.mts", "*.d.cts", "*.stories.*", "*.bench.*"]
rule:
  kind: predefined_type
  regex: ^any$
  # In `T extends (...args: any[]) => any`, no other type would do.
  not:
    inside:
      stopBy: end
      any: [{kind: constraint}, {kind: conditional_type}]
examples:
  bad:
    - const name = (order as any).reference
    - "function save(order: any) {}"
    - "let rows: Record<string, any[]>"
  good:
    - "function save(order: unknown) {} // takes any order"
    - Promise.any(requests); expect.any(Number)
    - "function once<F extends (...args: any[]) => any>(f: F) {}"
    - {path: src/cart.test.ts, code: "save({} as any)"}
    - {path: types/legacy.d.ts, code: "declare const legacy: any"}
    - {before: "function save(order: any) {}", after: "function store(item: any) {}"}
