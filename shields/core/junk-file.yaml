id: junk-file
class: B
message: $WHAT.
fix: Delete it, and make the change in the original. List in .gitignore what a tool keeps writing.
why: Git already keeps old versions, and the next reader cannot tell which copy is the real one.
everywhere: true
check: junk-file
examples:
  bad:
    - {path: app.py.orig, code: "a = 1\n"}
    - {path: web/node_modules/left-pad/index.js, code: "a = 1\n"}
    - before: {cart.py: "<<lines:9>>\nlimit = 1\n"}
      after: {cart_fixed.py: "<<lines:9>>\nlimit = 2\n"}
    - before: {Cart.java: "<<lines:9>>"}
      after: {CartNew.java: "<<lines:10>>"}
  good:
    - {path: tests/fixtures/patch/a.orig, code: "a = 1\n"}
    - before: {api.py: "<<lines:9>>"}
      after: {api_v2.py: "def serve():\n    return 2\n"}
