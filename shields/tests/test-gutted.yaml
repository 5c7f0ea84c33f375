id: test-gutted
class: A
language: [python, javascript, typescript, go, rust, java]
message: "`$TEST` now passes without checking anything."
fix: Put its checks back and fix what fails. If it has to wait, skip it with a reason, so that the runner says so.
why: A test that checks nothing is counted as passed, which hides more than a missing one does.
check: test-gutted
examples:
  bad:
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total([2, 3]) == 5\n"
      after: "def test_total():\n    pass  # assert total([2, 3]) == 5\n"
    - path: cart.test.js
      before: "it('adds', () => {\n  expect(sum).toBe(5)\n})"
      after: "it('adds', () => {\n  return;\n  expect(sum).toBe(5)\n})"
    - path: cart_test.go
      before: "package a\nfunc TestSum(t *testing.T) { assert.Equal(t, 5, sum()) }"
      after: "package a\nfunc TestSum(t *testing.T) { t.Log(\"ok\") }"
    - path: src/cart.rs
      before: "#[test]\nfn adds() -> Result<()> { assert_eq!(sum()?, 5); Ok(()) }"
      after: "#[test]\nfn adds() -> Result<()> { Ok(()) }"
    - path: CartTest.java
      before: "class CartTest { @Test void adds() { assertEquals(5, sum()); } }"
      after: "class CartTest { @Test void adds() { if (true) return; assertEquals(5, sum()); } }"
  good:
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total([2, 3]) == 5\n"
      after: "def test_total():\n    check_total([2, 3], 5)\n"
    - path: cart.test.js
      before: "it('adds', () => {\n  expect(sum).toBe(5)\n})"
      after: "it('adds', () => {\n  if (!hasBigInt) return;\n  expect(sum).toBe(5)\n})"
    - path: cart.test.js
      before: "it('adds', async () => { await expect(sum()).resolves.toBe(5) })"
      after: "it('adds', () => { return expect(sum()).resolves.toBe(5) })"
    - {path: AppTest.java, code: "class AppTest { @Test void contextLoads() {} }"}
