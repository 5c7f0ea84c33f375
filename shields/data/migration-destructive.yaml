id: migration-destructive
class: B
message: This migration $LOSS, and no step down brings the data back.
fix: >-
  To rename something, rename it. If the data is meant to go, first release code that no longer
  reads it, and check that there is a backup.
why: Generated migrations turn a rename into a drop and an add, and running code still reads the old name.
check: migration-destructive
examples:
  bad:
    - {path: db/V4__tidy.sql, code: "ALTER TABLE users DROP COLUMN phone;"}
    - {path: migrations/004_tidy.up.sql, code: "drop table if exists orders;"}
    - {path: migrations/004_tidy.sql, code: "TRUNCATE orders;"}
    - {path: migrations/004_tidy.sql, code: "DELETE FROM orders;"}
    - path: versions/b.py
      code: |
        revision = "b"
        down_revision = "a"
        def upgrade():
            op.execute("DELETE FROM orders")
    - path: shop/migrations/0004_tidy.py
      code: |
        from django.db import migrations
        class Migration(migrations.Migration):
            operations = [migrations.RemoveField(model_name="user", name="phone")]
  good:
    - {path: migrations/004_tidy.down.sql, code: "DROP TABLE orders;"}
    - {path: db/V4__tidy.sql, code: "DROP INDEX by_phone; -- DROP TABLE orders;"}
    - {path: db/V4__tidy.sql, code: "ALTER TABLE users ALTER phone DROP NOT NULL, DROP CONSTRAINT c;"}
    - {path: db/V4__tidy.sql, code: "DELETE FROM orders WHERE total IS NULL;"}
    - {path: db/V4__tidy.sql, code: "CREATE TEMP TABLE ids (id int);\nDROP TABLE ids;"}
    - path: sql/004_orders.sql
      code: "-- +goose Up\nCREATE INDEX i ON orders (id);\n-- +goose Down\nDROP TABLE orders;"
    - path: migrations/20240101120000_rebuild/migration.sql
      code: |
        INSERT INTO "new_User" SELECT * FROM "User";
        DROP TABLE "User";
        ALTER TABLE "new_User" RENAME TO "User";
    - path: versions/b.py
      code: |
        revision = "b"
        down_revision = "a"
        def downgrade():
            op.drop_column("users", "phone")
    - path: shop/migrations/0004_tidy.py
      code: |
        from django.db import migrations
        class Migration(migrations.Migration):
            operations = [
                migrations.RunSQL(CREATE, reverse_sql="DROP TABLE orders"),
                migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Order")]),
            ]
