id: test-cannot-fail
class: B
language: [python, javascript, typescript, java]
message: This catches the failure of the assertions above it, so the test passes either way.
fix: Take the handler away. To expect an error, use `pytest.raises`, `toThrow` or `assertThrows`.
why: An assertion fails by raising an error, and a runner that never sees it reports a pass.
tests: only
check: test-cannot-fail
examples:
  bad:
    - {language: python, code: "try:\n    assert total() == 5\nexcept AssertionError:\n    pass\n"}
    - {language: python, code: "with suppress(Exception):\n    self.assertEqual(total(), 5)\n"}
    - {language: typescript, code: "try { expect(sum()).toBe(5) } catch (e) { console.warn(e) }"}
    - {language: javascript, code: "load().then(n => expect(n).toBe(5)).catch(() => {})"}
    - {language: java, code: "class A { void f() { try { assertEquals(5, n); } catch (AssertionError e) {} } }"}
  good:
    - {language: python, code: "try:\n    assert total() == 5\nfinally:\n    close()\n"}
    - {language: python, code: "try:\n    assert total() == 5\nexcept Exception:\n    dump()\n    raise\n"}
    - {language: python, code: "try:\n    assert total() == 5\nexcept TimeoutError:\n    pass\n"}
    - {language: javascript, code: "try { pay() } catch (e) { expect(e.code).toBe(402) }"}
    - {language: java, code: "class A { void f() { try { pay(); fail(); } catch (Exception expected) {} } }"}
