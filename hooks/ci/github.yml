# Written by `shield init --ci github`. Make this job a required check.
name: hookshield
on: pull_request
permissions:
  contents: read
jobs:
  shields:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          # Annotations count lines in the branch, not in its trial merge.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - name: Install hookshield
        env:
          SOURCE: ${{ vars.HOOKSHIELD_SOURCE }}
        run: pipx install "${SOURCE:?set the Actions variable HOOKSHIELD_SOURCE to git+URL@COMMIT of hookshield}"
      - name: Judge the pull request by the policy of its base
        run: shield check --range "origin/$GITHUB_BASE_REF..HEAD" --policy-ref "origin/$GITHUB_BASE_REF" --format github
