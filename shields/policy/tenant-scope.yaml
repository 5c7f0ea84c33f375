id: tenant-scope
class: B
language: [python, javascript, typescript, go, rust, java]
message: This query on $TABLE has no condition on $COLUMN, so it reaches every tenant's rows.
fix: Filter on $COLUMN, or use the helper that does.
why: One missing condition shows a customer another's data, and tests with one tenant pass.
tests: skip
ignores: [migrations/, migration/, migrate/, alembic/, seeds/]
check: query-without-column
examples:
  bad:
    - language: python
      code: db.execute("SELECT id, tenant_id FROM invoices WHERE id = %s", [key])
      with: &tables {tables: [invoices, line_items], scoped_by: [for_account]}
    - language: python
      before: rows = Invoice.objects.filter(tenant=me, paid=False)
      after: rows = Invoice.objects.filter(paid=False)
      with: *tables
    - {language: python, code: "session.scalars(select(LineItem).where(LineItem.id == key))", with: *tables}
    - {language: typescript, code: "await prisma.invoice.findMany({ where: { paid } })", with: *tables}
    - {language: javascript, code: "knex('line_items').where({ id }).del()", with: *tables}
    - {language: go, code: "package a\nfunc f() { db.Model(&Invoice{}).Count(&n) }", with: *tables}
    - {language: rust, code: "fn f() { sqlx::query!(\"DELETE FROM invoices WHERE id = $1\", id); }", with: *tables}
    - {language: java, code: "class A { Object f() { return invoiceRepository.findAll(); } }", with: *tables}
  good:
    - {language: python, code: "run('SELECT * FROM invoices ' + 'WHERE tenant_id = %s')", with: *tables}
    - {language: python, code: "q = session.query(Invoice)\nq = q.filter_by(tenant_id=me)", with: *tables}
    - {language: python, code: "Invoice.objects.for_account(me).all()", with: *tables}
    - {language: python, code: "run('SELECT * FROM invoice_kinds'); invoice.get('id'); seen.update(invoices)", with: *tables}
    - {language: python, code: "def f():\n    'Select the total from invoices.'", with: *tables}
    - {language: typescript, code: "prisma.invoice.findMany({ where: { tenantId } })", with: *tables}
    - {language: javascript, code: "invoices.find(each => each.paid); params.get('invoice')", with: *tables}
    - {language: java, code: "class A { Object f() { return invoiceRepository.findByTenantId(me); } }", with: *tables}
    - {path: shop/migrations/0002_fill.py, code: "Invoice.objects.update(paid=False)", with: *tables}
