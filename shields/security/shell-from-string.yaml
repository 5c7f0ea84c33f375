id: shell-from-string
class: B
language: [python, javascript, typescript, go, rust, java]
message: $VALUE is pasted into a command line, where it can run commands of its own.
fix: Start the program with a list of arguments and no shell, with $VALUE as one of them.
why: A space, a semicolon or a `$(` in the value changes what runs.
tests: skip
check: formatted-command
examples:
  bad:
    - language: python
      code: |
        subprocess.run(f"rsync {source} out/", shell=True)
    - language: python
      code: |
        def unpack(name):
            command = "tar xf " + name
            os.system(command)
    - language: typescript
      code: |
        import { execSync } from "node:child_process"
        execSync(`git checkout ${branch}`)
    - language: javascript
      code: |
        const cp = require("child_process")
        const run = promisify(cp.exec)
        run("du -s " + folder)
    - language: go
      code: |
        package job
        func ping(host string) { exec.Command("sh", "-c", fmt.Sprintf("ping %s", host)).Run() }
    - language: rust
      code: |
        fn ping(host: &str) { Command::new("sh").arg("-c").arg(format!("ping {}", host)).status(); }
    - language: java
      code: |
        class Job { void ping(String host) { Runtime.getRuntime().exec("ping " + host); } }
    - language: java
      code: |
        class Job { void ping(String host) { new ProcessBuilder("bash", "-c", "ping " + host).start(); } }
  good:
    - language: python
      code: |
        subprocess.run(["rsync", f"{source}/", "out/"], shell=False)
    - language: python
      code: |
        os.system(f"{RSYNC} {shlex.quote(source)} out/")
    - language: python
      code: |
        subprocess.run(["git", "-c", f"user.name={name}", "commit"])
    - language: javascript
      code: |
        const { execFile, exec } = require("child_process")
        pattern.exec(`${version}${suffix}`)
        execFile("git", ["checkout", `origin/${branch}`])
        exec("git status")
    - language: go
      code: |
        package job
        func ping(host string) { exec.Command("sh", "-c", `ping "$1"`, "sh", host).Run() }
    - language: rust
      code: |
        fn ping(count: u8) { Command::new("ping").arg("-c").arg(format!("{count}")).status(); }
