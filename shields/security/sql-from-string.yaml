id: sql-from-string
class: B
language: [python, javascript, typescript, go, rust, java]
message: $VALUE is pasted into SQL, where it can change what the statement does.
fix: >-
  Put a placeholder in the statement and pass $VALUE as a parameter. For a table or column name,
  pick it from a fixed list.
why: A quote in the value ends the string, and whatever follows it runs as SQL.
tests: skip
ignores: [migrations/, alembic/]
check: formatted-sql
examples:
  bad:
    - language: python
      code: |
        cursor.execute(f"SELECT id FROM users WHERE email = '{email}'")
    - language: python
      code: |
        def find(db, name):
            query = "SELECT * FROM users WHERE active"
            if name:
                query += " AND name = '%s'" % name
            return db.execute(query)
    - language: python
      code: |
        User.objects.raw("SELECT * FROM users WHERE id = {}".format(user_id))
    - language: typescript
      code: |
        const { sort } = req.query
        await pool.query(`SELECT * FROM items ORDER BY ${sort}`)
    - language: javascript
      code: |
        knex("users").whereRaw("name = '" + name + "'")
    - language: go
      code: |
        package store
        func find(name string) {
        	query := fmt.Sprintf("SELECT id FROM users WHERE name = '%s'", name)
        	db.QueryContext(ctx, query)
        }
    - language: rust
      code: |
        fn find(name: &str) { sqlx::query(&format!("SELECT id FROM users WHERE name = '{name}'")); }
    - language: java
      code: |
        class Users {
          void find(String name) { statement.executeQuery("SELECT * FROM users WHERE name = '" + name + "'"); }
        }
    - language: python
      code: |
        warehouse.ask(f"SELECT * FROM sales WHERE day = {day}")
      with: {calls: [ask]}
  good:
    - language: python
      code: |
        cursor.execute("SELECT id FROM users WHERE email = %s", (email,))
    - language: python
      code: |
        def by_ids(db, ids):
            slots = ", ".join("?" for _ in ids)
            return db.execute(f"SELECT {COLUMNS} FROM users WHERE id IN ({slots})", ids)
    - language: python
      code: |
        def listing(db, column):
            if column not in SORTABLE:
                raise ValueError(column)
            return db.execute(f"SELECT * FROM items ORDER BY {column}")
    - language: python
      code: |
        log.debug(f"SELECT id FROM users WHERE email = '{email}'")
    - language: typescript
      code: |
        await prisma.$queryRaw`SELECT * FROM users WHERE id = ${id}`
        await db.execute(sql`SELECT * FROM users WHERE id = ${id}`)
    - language: go
      code: |
        package store
        func find(args []any) {
        	db.Query(fmt.Sprintf("SELECT id FROM users WHERE name = $%d", len(args)), args...)
        }
    - language: java
      code: |
        class Users {
          void find() { connection.prepareStatement("SELECT * FROM " + TABLE + " WHERE name = ?"); }
        }
