id: unrelated-history
class: A
message: $COMMIT ("$SUBJECT") brings a history that shares no commit with $BRANCH.
fix: >-
  Check `git remote -v`: this may be another project. Otherwise rebase or cherry-pick the work onto
  the branch, or import it with `git subtree add`.
why: Every clone gets the other project's files and history, and only a rewrite takes them out.
check: unrelated-history
examples:
  bad:
    - given: {commits: [{message: Merge the site, merges: {files: {index.html: hello}}}]}
    - given: {commits: [{message: Start the site, root: true, files: {index.html: hello}}]}
  good:
    - given: {published: [], commits: [Start]}
    - given: {to: gh-pages, commits: [{message: Deploy, root: true}]}
    - given:
        commits:
          - message: Import the site
            files: {site/index.html: hello}
            merges: {files: {index.html: hello}}
