id: dangling-reference
class: B
language: [python, javascript, typescript]
message: This change takes away $WHAT, which is still imported here.
fix: Update this import and its uses, or keep the old name as a re-export.
why: The importer fails when it is next loaded, and it may be one that no test loads.
check: dangling-reference
examples:
  bad:
    - before: &python
        app/__init__.py: ""
        app/text.py: "def title(text): ...\ndef shorten(text): ...\n"
        app/views.py: "from app.text import shorten\n"
      after: {app/text.py: "def title(text): ...\ndef abridge(text): ...\n"}
    - before: *python
      after: {app/text.py: null}
    - before: &script
        src/text.ts: "export const title = 1\nexport function shorten() {}\n"
        src/index.ts: "export * from './text.js'\n"
        src/view.ts: "import { shorten } from '.'\n"
      after: {src/text.ts: "export const title = 1\nfunction shorten() {}\n"}
    - before:
        text.js: "module.exports = { title, shorten }\n"
        view.js: "const text = require('./text')\ntext.shorten()\n"
      after: {text.js: "module.exports = { title }\n"}
  good:
    - before: *python
      after: {app/text.py: "def shorten(text): ...\n"}
    - before: *python
      after:
        app/text.py: "from app.cut import shorten\ndef title(text): ...\n"
        app/cut.py: "def shorten(text): ...\n"
    - before: *python
      after: {app/text.py: null, app/text/__init__.py: "def shorten(text): ...\n"}
    - before: *python
      after: {app/text.py: null, app/views.py: "from textwrap import shorten\n"}
    - before: *script
      after:
        src/text.ts: "export const title = 1\nexport * from './cut'\n"
        src/cut.ts: "export function shorten() {}\n"
