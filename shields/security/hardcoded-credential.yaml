id: hardcoded-credential
class: B
message: This looks like $WHAT.
fix: >-
  Read it from the environment or a secret store, with no real value as the default. Change the
  password if it was ever shared.
why: A password in a repository reaches every clone, and stays in its history.
tests: skip
check: hardcoded-credential
examples:
  bad:
    - {path: app/db.py, code: 'DB_PASSWORD = "<<alnum:18>>"'}
    - {path: app/db.py, code: 'key = os.getenv("SECRET_KEY", "<<hex:48>>")'}
    - {path: src/db.ts, code: "const pool = new Pool({ user: 'app', password: 'k9#Lq2!vZp7x' })"}
    - {path: db.go, code: 'clientSecret := "<<alnum:32>>"'}
    - {path: src/db.rs, code: 'const API_KEY: &str = "<<alnum:32>>";'}
    - {path: Db.java, code: 'source.setPassword("<<alnum:16>>");'}
    - {path: .env, code: "SMTP_PASS=<<alnum:16>>"}
    - {path: app.properties, code: "spring.datasource.password=<<alnum:16>>"}
    - {path: compose.yaml, code: "url: amqp://app:<<alnum:16>>@queue:5672"}
    - {path: app/api.py, code: 'get(url, auth=("svc", "<<alnum:18>>"))'}
    - {path: db.go, code: 'var dsn = "host=db password=<<alnum:16>> dbname=app"'}
    - {path: pod.yaml, code: "- name: DB_PASSWORD\n  value: <<alnum:16>>"}
    - {path: Dockerfile, code: "ENV DB_PASSWORD <<alnum:16>>"}
  good:
    - {path: ingress.yaml, code: "secret: my-app-tls-2024"}
    - {path: app/db.py, code: 'DB_PASSWORD = os.environ["DB_PASSWORD"]'}
    - {path: app/db.py, code: "password = b64Utf8Pw2"}
    - {path: app/db.py, code: 'cache_key = "<<hex:32>>"'}
    - {path: app/forms.py, code: 'password = "id_password1"'}
    - {path: .env.example, code: "SMTP_PASS=change-me-please1"}
    - {path: compose.yaml, code: "POSTGRES_PASSWORD: postgres"}
    - {path: compose.yaml, code: "url: postgres://postgres:password123@localhost/app"}
    - {path: ci.yaml, code: "token: ${{ secrets.NPM_TOKEN }}"}
    - {path: tests/test_db.py, code: 'password = "<<alnum:18>>"'}
