id: coverage-lowered
class: B
message: The coverage threshold `$SETTING` $HOW.
fix: Put the threshold back, and test the code that is not covered.
why: A threshold that follows the coverage down stops nothing.
check: setting-eased
with:
  words: [cov, fail_under, fail-under, jacoco, kover, nyc, c8, threshold, lines, branches,
          functions, statements, minimum]
  minimums:
    - fail[-_]under[\w-]*=
    - coverageThresholds?\.
    - coverage\.(thresholds\.|check\.|(lines|branches|functions|statements)=)
    - coverageReporter\.check\.
    - (nycrc|c8rc|nyc\.config|:nyc\.|:c8\.)[\w.:]*(lines|branches|functions|statements)=
    - " --(lines|branches|functions|statements|coverage\\.thresholds\\.\\w+)="
    - (codecov\.ya?ml:coverage\.status|codecov\.ya?ml:.*statuses)\..*target=
    - (jacoco|violationRules|limit).*\.minimum=
    - (kover|verify|bound).*\.(minBound|minValue)=
    - testcoverage\.ya?ml:threshold\.
    - '[:.-](min(imum)?[-_.]?cov\w*|cov\w*[-_.]?(min\w*|threshold|target|floor)|required[-_]cov\w*)='
    - jacoco[\w.-]*(min\w*|ratio|threshold|coverage)=
    - ^[\w-]*cov[\w-]*\.sh:(min\w*|\w*threshold)=
    - 'coverage\S* --(threshold[\w-]*|min[\w-]*)='
  maximums:
    - codecov\.ya?ml:coverage\.status\..*threshold=
  kept_on:
    - '[:.]check-?coverage='
    - jacoco.*haltOnFailure=
  kept_off:
    - codecov\.ya?ml:coverage\.status\..*informational=
examples:
  bad:
    - {path: .coveragerc, before: "[report]\nfail_under = 90\n", after: "[report]\nfail_under = 72\n"}
    - {path: Makefile, before: "test:\n\tpytest --cov-fail-under=90\n", after: "test:\n\tpytest\n"}
    - path: jest.config.js
      before: "module.exports = {coverageThreshold: {global: {lines: 90, branches: 80}}}\n"
      after: "module.exports = {coverageThreshold: {global: {lines: 90, branches: 50}}}\n"
    - path: build.gradle
      before: "violationRules {\n  rule { limit { minimum = 0.8 } }\n}\n"
      after: "violationRules {\n  rule { limit { minimum = 0.5 } }\n}\n"
  good:
    - {path: .coveragerc, before: "[report]\nfail_under = 9\n", after: "[report]\nfail_under = 80\n"}
    - before: {Makefile: "test:\n\tpytest --cov-fail-under 85\n"}
      after:
        Makefile: "test:\n\tpytest\n"
        pyproject.toml: "[tool.coverage.report]\nfail_under = 85\n"
    - {path: alerts.yaml, before: "threshold: 90\nlines: 9\n", after: "threshold: 50\nlines: 1\n"}
