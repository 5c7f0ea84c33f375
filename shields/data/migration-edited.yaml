id: migration-edited
class: B
message: The migration $NAME is $FATE, and databases that have run it will not notice.
fix: Restore it, and make the change in a new migration. If it has run nowhere yet, carry on.
why: Old and new databases drift apart, and tools that keep a checksum refuse to start.
check: migration-edited
examples:
  bad:
    - path: db/V1__orders.sql
      before: "CREATE TABLE orders (id bigint);"
      after: "CREATE TABLE orders (id bigint, status text);"
    - path: prisma/migrations/20240101120000_orders/migration.sql
      before: "CREATE TABLE orders (id bigint);"
      after: null
    - path: versions/a.py
      before: &orders |
        revision = 'a'
        down_revision = None
        def upgrade(): op.create_table('orders')
      after: |
        revision = 'a'
        down_revision = None
        def upgrade(): op.create_table('purchases')
  good:
    - path: versions/a.py
      before: *orders
      after: |
        """Orders."""
        revision: str = "a"
        down_revision = None

        def upgrade() -> None:
            # The first table.
            op.create_table("orders")
    - {path: db/R__views.sql, before: "SELECT 1;", after: "SELECT 2;"}
    - {path: migrations/env.py, before: "batch = False", after: "batch = True"}
    - before: {db/V1__orders.sql: "SELECT 1;"}
      after: {db/V1__orders.sql: null, store/db/V1__orders.sql: "SELECT 1;"}
    - before: {db/V1__orders.sql: "SELECT 1;"}
      after: {db/V2__status.sql: "SELECT 2;"}
