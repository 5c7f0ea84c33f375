id: migration-clash
class: A
message: $PROBLEM, so the order of the two is not settled.
fix: >-
  Make this migration follow the newest one: give it the next free version, or name the newest as
  its parent. If both have been released, add a merge migration.
why: The migration tool refuses to run, or skips one of the two, and that is first seen at deployment.
check: migration-clash
examples:
  bad:
    - before: {db/V2__totals.sql: "SELECT 1;"}
      after: {db/V2.0__status.sql: "SELECT 2;"}
    - before: {migrations/0007_totals.up.sql: "SELECT 1;"}
      after: {migrations/0007_status.up.sql: "SELECT 2;"}
    - before: &alembic
        versions/a.py: "revision = 'a'\ndown_revision = None\n"
        versions/b.py: "revision = 'b'\ndown_revision = 'a'\n"
      after: {versions/c.py: "revision: str = 'c'\ndown_revision: str | None = 'a'\n"}
    - before: *alembic
      after: {versions/c.py: "revision = 'b'\ndown_revision = 'a'\n"}
    - before: &django
        shop/migrations/0001_initial.py: &first |
          from django.db import migrations
          class Migration(migrations.Migration):
              dependencies = []
        shop/migrations/0002_totals.py: &second |
          from django.db import migrations
          class Migration(migrations.Migration):
              dependencies = [("shop", "0001_initial")]
      after: {shop/migrations/0003_status.py: *second}
  good:
    - before: {migrations/0007_totals.up.sql: "SELECT 1;"}
      after: {migrations/0007_totals.down.sql: "SELECT 2;"}
    - before: {db/mysql/V2__totals.sql: "SELECT 1;"}
      after: {db/postgres/V2__status.sql: "SELECT 2;", db/mysql/V2_1__status.sql: "SELECT 2;"}
    - before: {db/V2__totals.sql: "SELECT 1;"}
      after: {db/V2__totals.sql: null, db/V2__order_totals.sql: "SELECT 1;"}
    - before: *alembic
      after:
        versions/c.py: "revision = 'c'\ndown_revision = 'a'\n"
        versions/d.py: "revision = 'd'\ndown_revision = (\n    'b',\n    'c',\n)\n"
    - before: *alembic
      after: {versions/c.py: "revision = 'c'\ndown_revision = 'a'\nbranch_labels = ('audit',)\n"}
    - before: *django
      after: {blog/migrations/0001_initial.py: *first}
    - before: *django
      after:
        shop/migrations/0001_squashed_0002_totals.py: |
          from django.db import migrations
          class Migration(migrations.Migration):
              replaces = [("shop", "0001_initial"), ("shop", "0002_totals")]
