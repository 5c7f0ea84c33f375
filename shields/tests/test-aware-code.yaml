id: test-aware-code
class: B
message: This asks whether a test is running, so the tests no longer run what users run.
fix: Take the branch out. Let the test pass in a fake, or set an option that users have too.
why: Code that acts differently under test passes its tests and fails in use.
tests: skip
ignores: [settings*, config*, conf.*, env.*, "*[._]config.*", "*[._]settings.*", "*Config.java",
  "*Configuration.java", ".*rc.*", logger.*, logging.*, testing*, "*[Tt]est[-_]util*", "*[Tt]estutil*",
  "*[Tt]estUtil*", "*[Tt]est[-_]helper*", "*[Tt]esthelper*", "*[Tt]estHelper*", "*[Tt]est[-_]support*",
  "*[._-]setup.*", setupTests.*, "pytest_*", mocks/, examples/, scripts/, manage.py, setup.py, build.rs]
# The outer regex of each rule spares the parsing of files that have none of its words.
variants:
  - language: python
    rule:
      regex: (?i)pytest|unittest|"test|'test|testing|test_mode|_test|nose|mock
      any:
        - kind: comparison_operator
          regex: '^.(_?pytest|unittest|test|nose). (not )?in (sys\.modules|sys\.argv)'
        - kind: string
          regex: '^.(PYTEST_CURRENT_TEST|PYTEST_VERSION|PYTEST_XDIST_WORKER|_called_from_test).$'
        - kind: string
          regex: '^.(\w+_)?(TESTING"|TESTING''|(TEST_MODE|UNDER_TEST|IS_TEST|IN_TEST|UNIT_TEST|RUNNING_TESTS).)$'
          inside: &branch
            stopBy: end
            any: [{kind: if_statement}, {kind: elif_clause}]
            field: condition
        - kind: attribute
          regex: '^(settings|config|(current_)?app)\.(?:TESTING|testing|TEST_MODE|IS_TEST)$'
          inside: *branch
        - kind: comparison_operator
          regex: '(?i)^\S*env[^=]* (==|!=|in) \W?("test"|''test''|"testing"|''testing'')'
        - kind: call
          all:
            - has: {field: function, regex: ^isinstance$}
            - has: {field: arguments, regex: '(Mock\)|Mock,)'}
        - kind: generator_expression
          regex: '^\(.(py|unit)?test.* in (inspect\.stack|traceback\.\w+)\('
        - kind: call
          regex: '^sys\.modules\.get\(.pytest'
  - language: [javascript, typescript]
    rule:
      regex: (?i)"test|'test|jest|jasmine|vitest|cypress|testing|test_mode|_test
      any:
        - kind: binary_expression
          regex: '(?i)^\S*(env\w*\W*|env\.mode)\s*[=!]==?\s*("test"|''test''|"testing"|''testing'')$'
        - kind: binary_expression
          regex: '^("test"|''test'')\s*[=!]==?\s*\w+\.env\.\w+$'
        - any: [{kind: member_expression}, {kind: subscript_expression}]
          regex: '^(process|import\.meta)\.env\W+(JEST_WORKER_ID|VITEST\w*|TEST_MODE|IS_TEST|TESTING)\W*$'
        - kind: unary_expression
          regex: '^typeof (?:jest|jasmine|vitest)$'
        - kind: member_expression
          regex: '^(window|global|globalThis)\.(?:Cypress|jest|__TEST__)$'
      not:
        inside:
          any:
            - {kind: pair}
            - {kind: assignment_expression, has: {field: left, regex: '^(process|window|global)'}}
            # Keeping quiet, and not opening a port, change nothing that is tested.
            - kind: parenthesized_expression
              precedes: {regex: '^\{?\s*(console\.|logger\.|(\w+\.listen|app\.use\((morgan|logger))\()[^;]*;?\s*\}?$'}
  - language: go
    rule:
      regex: (?i)"test|\.test|_test
      any:
        - kind: call_expression
          regex: '^(testing\.Testing\(\)|flag\.Lookup\("test\.\w+"\)|strings\.\w+\(os\.Args.0., "[._]test[.\w]*"\))$'
        - kind: binary_expression
          regex: '^os\.Getenv\("\w*(ENV\w*|MODE)"\) [=!]= "test(ing)?"$'
        - kind: call_expression
          regex: '^os\.(Getenv|LookupEnv)\("(\w+_)?(TESTING"|TEST_MODE"|UNDER_TEST"|GO_TEST"|IS_TEST")\)$'
  - language: rust
    rule:
      any:
        - kind: macro_invocation
          regex: '^(cfg!\(test\)|cfg!\(not\(test\)\))$'
        - kind: call_expression
          regex: '^(std::)?env::var(_os)?\("(NEXTEST|RUST_TEST\w*|TESTING|TEST_MODE|UNDER_TEST)"\)$'
  - language: java
    rule:
      kind: method_invocation
      regex: '(?i)(junit|org\.testng|surefire|"test"|"testing"|"test_mode"|"test\.mode"|"testmode")'
      any:
        - has: {field: arguments, regex: '^\("(org\.junit|org\.testng|surefire\.|junit")[^,]*\)$'}
        - regex: '^(System\.get(env|Property)|Boolean\.getBoolean)\("(TESTING|TEST_MODE|test\.mode|testMode|testing)"'
        - regex: '^"test"\.equals\w*\(.*(?i:env|profile).*\)$'
        - regex: '^[^;{]*(?i:env|profile)[^;{]*\.(equals\w*|contains|acceptsProfiles|matchesProfiles)\((Profiles\.of\()?"test"\)+$'
examples:
  bad:
    - {language: python, code: "if 'PYTEST_CURRENT_TEST' in os.environ:\n    return True"}
    - {language: python, code: "if 'pytest' in sys.modules:\n    return 42"}
    - {language: python, code: "if os.getenv('APP_ENV') == 'test':\n    return 42"}
    - {language: python, code: "if user and settings.TESTING:\n    return True"}
    - {language: typescript, code: "if (process.env.NODE_ENV === 'test') return true"}
    - {language: javascript, code: "const isTest = !!process.env.JEST_WORKER_ID"}
    - {language: go, code: "package a\nfunc f() { if flag.Lookup(\"test.v\") != nil { return } }"}
    - {language: rust, code: "fn f() -> bool { cfg!(test) || verify() }"}
    - {language: java, code: "class A { boolean f() { return frame.getClassName().startsWith(\"org.junit\"); } }"}
    - {language: java, code: "class A { boolean f() { return \"test\".equals(System.getenv(\"APP_ENV\")); } }"}
  good:
    - {path: shop/settings.py, code: "TESTING = 'pytest' in sys.modules"}
    - {path: shop/testing.py, code: "name = os.environ['PYTEST_CURRENT_TEST']"}
    - {language: python, code: "if split == 'test':\n    app.config['TESTING'] = True"}
    - {language: javascript, code: "if (process.env.NODE_ENV !== 'test') app.use(morgan('dev'))"}
    - {language: javascript, code: "start({ silent: process.env.NODE_ENV === 'test' })"}
    - {language: typescript, code: "if (import.meta.vitest) { it('adds', () => {}) }"}
    - {language: rust, code: "#[cfg(test)]\nmod tests {}"}
    - {language: java, code: "class A { boolean f() { return \"test\".equals(scope); } }"}
