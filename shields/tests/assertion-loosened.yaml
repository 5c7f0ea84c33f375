id: assertion-loosened
class: B
language: [python, javascript, typescript, go, rust, java]
message: This accepts more than `$OLD` did.
fix: Check the exact value or error. If the right one has changed, write the new one.
why: A looser check passes on the wrong answer too.
check: assertion-loosened
examples:
  bad:
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total() == 5\n"
      after: "def test_total():\n    assert total() is not None\n"
    - path: tests/test_cart.py
      before: "def test_empty():\n    with pytest.raises(EmptyCart):\n        pay()\n"
      after: "def test_empty():\n    with pytest.raises(Exception):\n        pay()\n"
    - path: cart.test.ts
      before: "it('adds', () => { expect(sum).toEqual(5) })"
      after: "it('adds', () => { expect(sum).toBeTruthy() })"
    - path: cart_test.go
      before: "package a\nfunc TestPay(t *T) { require.ErrorIs(t, err, ErrEmpty) }"
      after: "package a\nfunc TestPay(t *T) { require.Error(t, err) }"
    - path: src/cart.rs
      before: "#[test]\nfn adds() { assert_eq!(sum(), Ok(5)); }"
      after: "#[test]\nfn adds() { assert!(sum().is_ok()); }"
    - path: CartTest.java
      before: "class CartTest { @Test void taxes() { assertEquals(1.5, tax(), 0.001); } }"
      after: "class CartTest { @Test void taxes() { assertEquals(1.5, tax(), 0.5); } }"
  good:
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total()\n"
      after: "def test_total():\n    assert total() == 5\n"
    - path: tests/test_cart.py
      before: "def test_total():\n    assert total() == 0.3\n"
      after: "def test_total():\n    assert total() == pytest.approx(0.3)\n"
    - path: tests/test_cart.py
      before: "def test_paid():\n    assert paid() == True\n"
      after: "def test_paid():\n    assert paid()\n"
    - path: cart.test.ts
      before: "it('adds', () => { expect(sum).toEqual(5) })"
      after: "it('adds', () => { expect(sum).toEqual(6) })"
