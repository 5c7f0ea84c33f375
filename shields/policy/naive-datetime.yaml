id: naive-datetime
class: B
language: [python, java]
message: This time has no zone, so what it means depends on the machine that runs it.
fix: Give it one, as in `datetime.now(timezone.utc)`, `Instant.now()` or `LocalDate.now(zone)`.
why: Times without a zone compare wrongly across servers, and jump when the clocks change.
tests: skip
check: naive-datetime
examples:
  bad:
    - {language: python, code: "due = datetime.utcnow() + grace"}
    - {language: python, code: "from datetime import datetime as dt\ndue = dt.now()"}
    - {language: python, code: "sent = datetime.datetime.fromtimestamp(seconds)"}
    - {language: python, code: "created = Column(DateTime, default=datetime.utcnow)"}
    - {path: billing/Due.java, code: "class A { Object t = LocalDateTime.now(); }", with: {paths: [billing/]}}
  good:
    - {language: python, code: "due = datetime.now(tz=UTC), timezone.now(), datetime.now().astimezone()"}
    - {language: python, code: "sent = datetime.fromtimestamp(seconds, UTC)"}
    - {language: java, code: "class A { Object t = LocalDate.now(zone), u = Instant.now(); }"}
    - {path: tools/log.py, code: "stamp = datetime.now()", with: {paths: [billing/]}}
