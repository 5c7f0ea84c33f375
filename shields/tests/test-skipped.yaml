id: test-skipped
class: B
language: [python, javascript, typescript, go, rust, java]
message: This switches off $TESTS, which ran until now.
fix: Fix what fails. If the test cannot run everywhere, skip it on that condition only.
why: A skipped test is rarely switched on again, and what it guarded breaks unseen.
check: test-skipped
examples:
  bad:
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total() == 5\n"
      after: "@pytest.mark.xfail(reason='flaky')\ndef test_total():\n    assert total() == 5\n"
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total() == 5\n"
      after: "pytestmark = pytest.mark.skip\ndef test_total():\n    assert total() == 5\n"
    - path: cart.test.ts
      before: "describe('cart', () => { it('adds', () => check()) })"
      after: "describe.skip('cart', () => { it('adds', () => check()) })"
    - path: cart_test.go
      before: "package a\nfunc TestSum(t *testing.T) {\n\tcheck(t)\n}"
      after: "package a\nfunc TestSum(t *testing.T) {\n\tt.Skip(\"flaky\")\n\tcheck(t)\n}"
    - path: src/cart.rs
      before: "#[test]\nfn adds() { check(); }"
      after: "#[test]\n#[ignore]\nfn adds() { check(); }"
    - path: CartTest.java
      before: "class CartTest { @Test void adds() { check(); } }"
      after: "class CartTest { @Disabled @Test void adds() { check(); } }"
  good:
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total() == 5\n"
      after: "@pytest.mark.skipif(WINDOWS, reason='fork')\ndef test_total():\n    assert total() == 5\n"
    - {path: cart.test.ts, code: "it.todo('refunds'); it.skip('taxes', () => check())"}
    - path: cart_test.go
      before: "package a\nfunc TestSum(t *testing.T) {\n\tcheck(t)\n}"
      after: "package a\nfunc TestSum(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tcheck(t)\n}"
    - path: src/cart.rs
      before: "#[test]\nfn adds() { check(); }"
      after: "#[test]\n#[cfg_attr(miri, ignore)]\nfn adds() { check(); }"
    - path: CartTest.java
      before: "class CartTest { @Disabled @Test void adds() { check(); } }"
      after: "class CartTest { @DisabledOnOs(WINDOWS) @Test void adds() { check(); } }"
