id: chat-residue
class: A
message: This line belongs to a chat answer, not to the source.
fix: >-
  Write only the file's own content: delete Markdown fences, and apply a SEARCH/REPLACE block
  instead of pasting it.
why: The file does not compile with it, or does something else than it seems to.
check: chat-residue
examples:
  bad:
    - {language: python, code: "```python\nlimit = 1\n```\n"}
    - {language: typescript, code: "```ts\nconst limit = 1\n```\n"}
    - {language: go, code: "package a\n<<<<<<< SEARCH\nvar a = 1\n=======\nvar a = 2\n>>>>>>> REPLACE\n"}
    - {path: Cargo.toml, code: "```toml\n[package]\n```\n"}
  good:
    - {path: README.md, code: "```sh\nmake\n```\n"}
    - {path: report.sh, code: "cat <<'END'\n```\nEND\n"}
    - {language: python, code: "'''Use it so:\n\n```python\nrun()\n```\n'''\n"}
    - {language: rust, code: "/// ```\n/// run();\n/// ```\n/**\n```\nrun();\n```\n*/\nfn run() {}\n"}
    - {language: java, code: "class A { String s = \"\"\"\n```json\n{}\n```\n\"\"\"; }\n"}
    - {language: javascript, code: "const block = `\n<<<<<<< SEARCH\n`\n"}
    - {language: yaml, code: "body: |\n  ```sh\n  make\n  ```\nnext: |\n  ```\n"}
