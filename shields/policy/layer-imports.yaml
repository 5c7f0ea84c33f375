id: layer-imports
class: A
language: [python, javascript, typescript, go, rust, java]
message: This file may not import from $LAYER.
fix: Go through the layer that is meant for it, or have the caller pass in what is needed.
why: One import across a boundary ties the two sides together, and the next one copies it.
tests: skip
check: layer-imports
examples:
  bad:
    - path: src/shop/domain/cart.py
      code: from shop import infra
      with: &layers {from: [domain/], forbid: [infra, /requests], allow: [infra.types]}
    - {path: src/shop/domain/cart.py, code: "from ..infra.db import save", with: *layers}
    - {path: src/shop/domain/cart.py, code: "import requests", with: *layers}
    - {path: src/domain/cart.ts, code: "import { save } from '@/infra/db'", with: *layers}
    - {path: domain/cart.go, code: "package domain\nimport \"example.com/shop/infra/db\"", with: *layers}
    - {path: src/domain/cart.rs, code: "use super::super::{infra::db, money};", with: *layers}
    - {path: src/main/java/shop/domain/Cart.java, code: "import shop.infra.Db;", with: *layers}
    - path: src/features/cart/view.js
      code: const pay = require('../till/pay')
      with: &features {from: [src/features/], forbid: [src/features/*]}
  good:
    - {path: src/shop/domain/cart.py, code: "from shop.infra.types import Row", with: *layers}
    - {path: src/shop/domain/cart.py, code: "from . import requests, infrared", with: *layers}
    - {path: src/shop/web/cart.py, code: "from shop import infra", with: *layers}
    - {path: src/domain/cart.test.ts, code: "import { save } from '../infra/db'", with: *layers}
    - {path: src/features/cart/view.js, code: "import sum from './sum'", with: *features}
