id: migration-pending
class: A
message: The migration $NAME is going to the default branch, and $APPLIED $PROBLEM.
fix: Run the migrations in order, list each in $APPLIED, and commit that file.
why: Code that is released ahead of its migration meets a schema that it does not know.
check: migration-pending
examples:
  bad:
    - given: {commits: [{files: {db/migrations/V2__tax.sql: x, applied-migrations.txt: V1__start}}]}
    - given: {commits: [{files: {prisma/migrations/20260101_tax/migration.sql: x}}]}
    - given:
        published: [{files: {migrations/9_start.sql: x}}]
        commits: [{files: {migrations/10_tax.sql: x, db/done: "10_tax.sql\n9_start.sql"}}]
      with: {applied: db/done}
    - given: {commits: [{files: {shop/migrations/0001_initial.py: x, applied-migrations.txt: blog.0001_initial}}]}
    - given:
        commits:
          - files:
              alembic/versions/start.py: revision = 'f3a9'
              alembic/versions/tax.py: "revision = 'b7c1'\ndown_revision = 'f3a9'"
              applied-migrations.txt: "b7c1\nf3a9"
  good:
    - given: {to: topic, commits: [{files: {db/migrations/V2__tax.sql: x}}]}
    - given:
        published: [{files: {migrations/9_start.sql: x}}]
        commits:
          - files: {migrations/10_tax.up.sql: x, migrations/10_tax.down.sql: x}
          - files: {applied-migrations.txt: "# version, date\n9 2026-01-01\n10 2026-02-01"}
    - given: {commits: [{files: {shop/migrations/0001_initial.py: x, applied-migrations.txt: shop.0001_initial}}]}
    - given: {commits: [{files: {shop/migrations/__init__.py: "", migrations/README.md: x}}]}
