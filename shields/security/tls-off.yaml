id: tls-off
class: B
message: This turns off the check of the server's certificate.
fix: >-
  Leave verification on. For a private or self-signed certificate, give the client that authority's
  certificate instead.
why: Without the check, anyone on the network path can pose as the server, and read or change the traffic.
tests: skip
variants:
  - language: python
    rule:
      any:
        - kind: keyword_argument
          regex: '^(verify|verify_(ssl|tls|certs?)|ssl_verify|tls_verify|validate_certs?|check_hostname)\s*=\s*False$'
          not: {inside: {inside: {has: {field: function, regex: '(?i)(decode|loads?)$'}}}}
        - kind: keyword_argument
          regex: '^ssl\s*=\s*False$'
          inside: {inside: {has: {field: function, regex: '(TCPConnector|\.(get|post|put|patch|delete|request))$'}}}
        - kind: keyword_argument
          regex: '^(ssl_)?cert_reqs\s*=.*(CERT_NONE|["'']none["''])'
        - kind: keyword_argument
          regex: '^(tlsAllowInvalidCertificates|tlsInsecure|disable_ssl_certificate_validation)\s*=\s*True$'
        - kind: pair
          regex: '^["''](verify|verify_(ssl|certs))["'']\s*:\s*False$'
        - kind: pair
          regex: '^["''](ssl_)?cert_reqs["'']\s*:.*CERT_NONE'
        - kind: assignment
          regex: '^[\w.]+(\.verify|\[["'']verify["'']\])\s*=\s*False$'
        - kind: assignment
          regex: '^[\w.]+\.verify_mode\s*=\s*(\w+\.)*CERT_NONE$'
        - kind: attribute
          regex: '^ssl\._create_unverified_context$'
      not:
        inside:
          stopBy: end
          any: [{kind: if_statement}, {kind: elif_clause}]
          has:
            field: condition
            regex: &option (?i)secure|verif|unsafe|trust|self.?signed|skip|ignore|disable|valid|strict|allow|reject|check|debug|dev
  - language: [javascript, typescript]
    rule:
      any:
        - kind: pair
          regex: '^["'']?(rejectUnauthorized|strictSSL)["'']?\s*:\s*false$'
        - kind: pair
          regex: '^checkServerIdentity\s*:\s*\([^)]*\)\s*=>\s*(undefined|null|\{\s*\})$'
        - kind: pair
          regex: '^tls(AllowInvalidCertificates|Insecure)\s*:\s*true$'
        - kind: assignment_expression
          regex: '^[\w.]+\.rejectUnauthorized\s*=\s*false$'
        - kind: assignment_expression
          regex: '^process\.env\W+NODE_TLS_REJECT_UNAUTHORIZED\W*=\s*["''`]?0["''`]?$'
      not:
        inside:
          stopBy: end
          any: [{kind: if_statement}, {kind: ternary_expression}]
          has: {field: condition, regex: *option}
  - language: go
    rule:
      any: [{kind: keyed_element}, {kind: assignment_statement}]
      regex: '^[\w.()*]*InsecureSkipVerify\s*[:=]\s*true$'
      not:
        any:
          # The certificate is checked by hand instead.
          - inside: {has: {kind: keyed_element, regex: '^Verify(PeerCertificate|Connection)'}}
          - inside:
              stopBy: end
              any:
                - {kind: if_statement, has: {field: condition, regex: *option}}
                - {kind: function_declaration, has: {field: name, regex: '^With.*(Insecure|Skip)'}}
  - language: rust
    rule:
      any:
        - kind: field_identifier
          regex: '^danger_accept_invalid_(certs|hostnames)$'
          inside: {precedes: {kind: arguments, regex: '^\(\s*true'}}
        - kind: scoped_identifier
          regex: 'SslVerifyMode::NONE$'
          inside: {kind: arguments}
      not:
        inside:
          stopBy: end
          any:
            - {kind: if_expression, has: {field: condition, regex: *option}}
            - {kind: mod_item, has: {field: name, regex: '^tests?$'}}
  - language: java
    rule:
      any:
        - kind: identifier
          regex: '^(NoopHostnameVerifier|TrustAllStrategy|InsecureTrustManagerFactory|ALLOW_ALL_HOSTNAME_VERIFIER)$'
          not: {inside: {kind: scoped_identifier}}
        - kind: type_identifier
          regex: '^(NoopHostnameVerifier|TrustAllStrategy|AllowAllHostnameVerifier)$'
          inside: {kind: object_creation_expression}
        - kind: lambda_expression
          regex: '->\s*(true|\{\s*return true;\s*\})$'
          inside: {inside: {has: {field: name, regex: '(?i)hostnameVerifier$|^loadTrustMaterial$'}}}
        - kind: method_declaration
          all:
            - has: {field: name, regex: '^checkServerTrusted$'}
            - has: {field: body, not: {has: {regex: '^[^/{}]'}}}
        - kind: method_declaration
          all:
            - has: {field: parameters, regex: SSLSession}
            - has: {field: body, regex: '^\{\s*return true;\s*\}$'}
      not:
        inside: {stopBy: end, kind: if_statement, has: {field: condition, regex: *option}}
  - language: bash
    rule:
      any:
        - kind: word
          regex: '^(--insecure|-[fgiILNOqsSv46]*k[a-zA-Z]*)$'
          inside: {kind: command, regex: '^(\w+=\S* +)*(sudo +)?(\S*/)?curl\s'}
        - kind: word
          regex: '^--(no-check-certificate|insecure-skip-tls-verify|no-verify-ssl)$'
          inside: {kind: command, not: {has: {field: name, regex: '^(echo|printf)$'}}}
        - kind: command
          regex: '^git\s.*http\.(?i:sslVerify)[ ="'']+(false|0|no)\b'
        - kind: command
          regex: '^(npm|pnpm|yarn)\s.*strict-ssl[ =]false'
        - kind: variable_assignment
          regex: '^(NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY)=["'']?0["'']?$'
        - kind: variable_assignment
          regex: '^GIT_SSL_NO_VERIFY=["'']?(1|true)'
      not:
        inside:
          stopBy: end
          any:
            - {kind: if_statement, has: {kind: test_command, regex: *option}}
            - {kind: list, has: {kind: test_command, regex: *option}}
            - {kind: case_item, has: {field: value, regex: *option}}
examples:
  bad:
    - {language: python, code: "httpx.Client(base_url=url, verify=False)"}
    - {language: python, code: "self.session.verify = False"}
    - {language: python, code: "context.verify_mode = ssl.CERT_NONE"}
    - {language: python, code: "urlopen(url, context=ssl._create_unverified_context())"}
    - {language: python, code: "aiohttp.TCPConnector(ssl=False)"}
    - {language: python, code: "try:\n    get(url)\nexcept SSLError:\n    get(url, verify=False)"}
    - {language: typescript, code: "new https.Agent({ rejectUnauthorized: false })"}
    - {language: javascript, code: "process.env['NODE_TLS_REJECT_UNAUTHORIZED'] = '0'"}
    - {language: go, code: "package p\nvar c = &tls.Config{InsecureSkipVerify: true}"}
    - {language: go, code: "package p\nfunc f() {\n\tif useTLS {\n\t\tc.InsecureSkipVerify = true\n\t}\n}"}
    - {language: rust, code: "fn f() { Client::builder().danger_accept_invalid_certs(true).build(); }"}
    - {language: rust, code: "fn f() { builder.set_verify(SslVerifyMode::NONE); }"}
    - {language: java, code: "class A { void f() { b.hostnameVerifier((host, session) -> true); } }"}
    - {language: java, code: "class A { void f() { b.setSSLHostnameVerifier(NoopHostnameVerifier.INSTANCE); } }"}
    - language: java
      code: |
        class A implements X509TrustManager {
          public void checkServerTrusted(X509Certificate[] chain, String type) {
            // anything goes
          }
        }
    - {language: bash, code: 'curl -fsSLk "$URL" | tar xz'}
    - {language: bash, code: 'body=$(curl --insecure "$URL")'}
    - {language: bash, code: 'wget --no-check-certificate "$URL"'}
    - {language: bash, code: "git -c http.sslVerify=false clone $REPO"}
    - {language: bash, code: "export NODE_TLS_REJECT_UNAUTHORIZED=0"}
  good:
    - {language: python, code: 'get(url, verify="/etc/ssl/corp.pem")'}
    - {language: python, code: "get(url, verify=not args.insecure)"}
    - {language: python, code: "if args.insecure:\n    session.verify = False"}
    - {language: python, code: "def save(path, verify=False): ..."}
    - {language: python, code: 'log("never pass verify=False")  # verify=False'}
    - {language: python, code: "Redis(host, ssl=False)"}
    - {path: tests/test_client.py, code: "get(url, verify=False)"}
    - {language: typescript, code: "new Agent({ rejectUnauthorized: !options.insecure, ca })"}
    - {language: javascript, code: "const tls = flags.insecure ? { rejectUnauthorized: false } : {}"}
    - {language: go, code: "package p\nfunc f() {\n\tif o.SkipVerify {\n\t\tc.InsecureSkipVerify = true\n\t}\n}"}
    - {language: go, code: "package p\nvar c = &tls.Config{InsecureSkipVerify: true, VerifyConnection: pinned}"}
    - {language: rust, code: "fn f() { builder.danger_accept_invalid_certs(args.insecure); }"}
    - {language: rust, code: "#[cfg(test)]\nmod tests { fn f() { b.danger_accept_invalid_certs(true); } }"}
    - {language: java, code: "class A { public void checkServerTrusted(X[] c, String t) { inner.checkServerTrusted(c, t); } }"}
    - {language: bash, code: 'curl --cacert corp.pem -K options "$URL" | sort -k 2'}
    - {language: bash, code: 'if [ -n "$INSECURE" ]; then curl -k "$URL"; fi'}
    - {language: bash, code: 'echo "do not use curl -k"'}
