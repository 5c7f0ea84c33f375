id: assertion-trivial
class: A
language: [python, javascript, typescript, go, rust, java]
message: This is always true, and it takes the place of `$OLD` in `$TEST`.
fix: Put the assertion back. If it fails, fix the code, or the expected value if that is what changed.
why: The test still counts as passed, and can no longer fail.
check: assertion-trivial
examples:
  bad:
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total([2, 3]) == 5\n"
      after: "def test_total():\n    total([2, 3])\n    assert True\n"
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total([2, 3]) == 5\n"
      after: "def test_total():\n    assert total([2, 3]) == 5 or True\n"
    - path: cart.test.ts
      before: "it('adds', () => { expect(sum).toBe(5) })"
      after: "it('adds', () => { expect(sum).toBe(sum) })"
    - path: cart_test.go
      before: "package a\nfunc TestSum(t *testing.T) { assert.Equal(t, want, got) }"
      after: "package a\nfunc TestSum(t *testing.T) { assert.Equal(t, got, got) }"
    - path: src/cart.rs
      before: "#[test]\nfn adds() { assert_eq!(sum(2, 3), 5); }"
      after: "#[test]\nfn adds() { assert!(true); }"
    - path: CartTest.java
      before: "class CartTest { @Test void adds() { assertEquals(2, items.size()); } }"
      after: "class CartTest { @Test void adds() { assertTrue(items.size() >= 0); } }"
  good:
    - path: tests/test_cart.py
      code: "def test_imports():\n    import cart\n    assert True\n"
    - path: tests/test_cart.py
      before: "def test_equal():\n    assert a != b\n"
      after: "def test_equal():\n    assert a != b\n    assert a == a\n"
    - path: tests/test_cart.py
      before: "def test_kind():\n    assert kind == 'a'\n"
      after: "def test_kind():\n    if kind != 'a':\n        assert False\n"
    - path: cart.test.ts
      before: "it('caches', () => { expect(load()).toEqual(first) })"
      after: "it('caches', () => { expect(load()).toBe(load()) })"
