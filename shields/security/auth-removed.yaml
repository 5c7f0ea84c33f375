id: auth-removed
class: B
language: [python, javascript, typescript, go, java]
message: $ROUTE is no longer behind $GUARD.
fix: >-
  Put $GUARD back. If a test or a client was refused, sign it in. If the route is meant to be open,
  waive this and say why.
why: Taking a guard off makes a 401 go away, for everyone.
tests: skip
check: guard-removed
examples:
  bad:
    - language: python
      before: "@app.get('/orders')\n@login_required\ndef orders(): ...\n"
      after: "@app.get('/orders')\n# @login_required\ndef orders(): ...\n"
    - language: python
      before: "@router.get('/me')\ndef me(user=Depends(get_current_user)): ...\n"
      after: "@router.get('/me')\ndef me(): ...\n"
    - language: python
      before: "class Orders(APIView):\n    permission_classes = [IsAuthenticated]\n"
      after: "class Orders(APIView):\n    permission_classes = [AllowAny]\n"
    - language: javascript
      before: "router.delete('/users/:id', requireAuth, requireAdmin, remove)\n"
      after: "router.delete('/users/:id', requireAuth, remove)\n"
    - language: javascript
      before: "router.use(authenticate)\nrouter.get('/orders', list)\n"
      after: "router.get('/orders', list)\n"
    - language: typescript
      before: "class Orders {\n  @UseGuards(JwtGuard)\n  @Get()\n  list() {}\n}\n"
      after: "class Orders {\n  @Get()\n  list() {}\n}\n"
    - language: java
      before: "class Orders {\n  @PreAuthorize(\"hasRole('ADMIN')\")\n  @GetMapping void list() {}\n}\n"
      after: "class Orders {\n  @GetMapping void list() {}\n}\n"
    - language: go
      before: "package web\nfunc mount() { r.GET(\"/orders\", AuthRequired(), list) }\n"
      after: "package web\nfunc mount() { r.GET(\"/orders\", list) }\n"
    - language: python
      before: "@members_area\ndef orders(request): ...\n"
      after: "def orders(request): ...\n"
      with: {guards: [members_area]}
  good:
    - language: python
      before: "@login_required\ndef orders(request): ...\n"
      after: "@permission_required('shop.view')\ndef orders(request): ...\n"
    - language: python
      before: "@login_required\ndef orders(request): ...\ndef home(request): ...\n"
      after: "def home(request): ...\n"
    - language: javascript
      before: "router.get('/orders', requireAuth, list)\n"
      after: "router.use(requireAuth)\nrouter.get('/orders', list)\n"
    - before: {orders.js: "router.get('/', requireAuth, list)\n", app.js: "app.use('/orders', orders)\n"}
      after: {orders.js: "router.get('/', list)\n", app.js: "app.use('/orders', requireAuth, orders)\n"}
    - language: javascript
      before: "router.get('/books', loadAuthor, list)\n"
      after: "router.get('/books', list)\n"
    - language: java
      before: "class Orders {\n  @Secured(\"ADMIN\") void list() {}\n}\n"
      after: "@Secured(\"ADMIN\")\nclass Orders {\n  void list() {}\n}\n"
