id: float-money
class: B
language: [python, javascript, typescript, go, rust, java]
message: $NAME is money, and a float cannot hold it exactly.
fix: Use a decimal type (Decimal, BigDecimal), or an integer number of cents.
why: Binary floats have no 0.10, so totals drift by a cent after rounding.
tests: skip
check: float-on-names
with:
  names: [price, amount, cost, balance, fee, subtotal, salary, refund, payment, money]
  except: [rate, ratio, percent, percentage, pct, factor, multiplier, weight, count, timeout]
examples:
  bad:
    - {language: python, code: "total = float(price)"}
    - {language: python, code: "unit_price = float(row[2])"}
    - {language: python, code: "def charge(amount: float | None): ..."}
    - {language: python, code: "class Item(Model):\n    price = models.FloatField()"}
    - {language: python, code: "def shipping_cost(order) -> float: ..."}
    - {language: typescript, code: "const due = parseFloat(body['amount'])"}
    - {language: go, code: "package a\ntype Item struct {\n\tUnitPrice float64\n}"}
    - {language: go, code: "package a\nfunc f() {\n\tn, err := strconv.ParseFloat(fee, 64)\n}"}
    - {language: rust, code: "struct Account { balance: f64 }"}
    - {language: rust, code: "fn f() { let n = order.amount as f64; }"}
    - {language: java, code: "class A { private double price; }"}
    - {language: java, code: "class A { void f() { use(amount.doubleValue()); } }"}
    - {language: python, code: "premium = float(text)", with: {names: [premium]}}
  good:
    - {language: python, code: "total = Decimal(price)"}
    - {language: python, code: "ratio = float(hits)"}
    - {language: python, code: "fee_rate: float = 0.03"}
    - {language: python, code: "coffee = float(cups)  # price: float"}
    - {language: python, code: "def price(weight: float) -> Decimal: ..."}
    - {language: go, code: "package a\ntype Item struct {\n\tPriceCents int64\n\tWeight float64\n}"}
    - {language: java, code: "class A { BigDecimal price(double weight) { return null; } }"}
