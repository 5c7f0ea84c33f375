id: push-spans-projects
class: A
message: This push changes $PROJECTS.
fix: Put each project's commits on a branch of its own, and push them one at a time.
why: A push that spans projects releases them together, and cannot be reverted for one alone.
check: push-spans-projects
with:
  projects: [apps/*, services/*, projects/*]
examples:
  bad:
    - given: {commits: [{files: {apps/web/a.js: one}}, {files: {apps/api/a.py: two}}]}
    - given: {commits: [{files: {site/a.js: one, sdk/a.py: two}}]}
      with: {projects: {web: [site, assets], api: [server, sdk]}}
  good:
    - given: {commits: [{files: {apps/web/a.js: one, apps/README.md: two, docs/web.md: three}}]}
    - given: {commits: [{files: {site/a.js: one, assets/a.css: two}}]}
      with: {projects: {web: [site, assets], api: [server, sdk]}}
    - given: {published: [], commits: [{files: {apps/web/a.js: one, apps/api/a.py: two}}]}
