id: huge-file
class: B
message: This new file is $SIZE.
fix: Leave it out and add it to .gitignore, keep a small sample, or store it with Git LFS.
why: Every clone downloads it for good, even after it is deleted.
everywhere: true
check: huge-file
examples:
  bad:
    - {path: dump.csv, code: "<<lines:70000>>"}
    - {path: dump.csv, code: "<<lines:1000>>", with: {megabytes: 0.01}}
  good:
    - {path: sample.csv, code: "<<lines:1000>>"}
    - {path: package-lock.json, code: "<<lines:1000>>", with: {megabytes: 0.01}}
