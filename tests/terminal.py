"""A command at a real pseudo-terminal, and the screen that a person would see there."""

import os
import termios
import time

import pexpect
import pyte

PATIENCE = 60


class Terminal:
    def __init__(self, folder, *argv, env=None, size=(24, 80)):
        self._screen = pyte.Screen(size[1], size[0])
        self._stream = pyte.Stream(self._screen)
        self.transcript = ""
        self._child = pexpect.spawn(
            argv[0],
            [os.fspath(arg) for arg in argv[1:]],
            cwd=os.fspath(folder),
            env={**os.environ, "TERM": "xterm", **(env or {})},
            dimensions=size,
            encoding="utf-8",
        )
        self._child.delaybeforesend = None
        self._sent_at = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._child.close(force=True)

    @property
    def rows(self):
        return [row.rstrip() for row in self._screen.display]

    @property
    def text(self):
        """The screen's words, however they are wrapped."""
        return " ".join(" ".join(self.rows).split())

    def until(self, expected):
        """Wait for `expected` in what was printed since the last key."""
        self._wait(lambda: expected in self.transcript[self._sent_at :], expected)
        return self

    def ready(self):
        """Wait for a screen that reads a single key."""
        self.until("[q]uit")
        return self._for_a_key()

    def press(self, key, then=None):
        """Press a key, and wait for `then` or else the next screen."""
        self._for_a_key().send(key)
        return self.until(then) if then else self.ready()

    def answer(self, line, then=None):
        self.send(f"{line}\n")
        return self.until(then) if then else self.ready()

    def send(self, keys):
        self._sent_at = len(self.transcript)
        self._child.send(keys)
        return self

    def finish(self, key=None):
        """The exit code."""
        if key:
            self._for_a_key().send(key)
        self._wait(lambda: self._child.eof(), "the end")
        self._child.close()
        assert "Traceback" not in self.transcript and "internal error" not in self.transcript
        return self._child.exitstatus

    def _for_a_key(self):
        def is_raw():
            return not termios.tcgetattr(self._child.child_fd)[3] & termios.ICANON

        self._wait(is_raw, "a key to be asked for")
        while self._read():
            pass
        return self

    def _wait(self, condition, what):
        give_up = time.monotonic() + PATIENCE
        while not condition():
            assert not self._child.eof(), f"it ended before {what}:\n{self.transcript}"
            assert time.monotonic() < give_up, f"no sign of {what}:\n{self.transcript}"
            self._read()

    def _read(self):
        try:
            data = self._child.read_nonblocking(1 << 16, 0.02)
        except (pexpect.TIMEOUT, pexpect.EOF):
            return False
        self.transcript += data
        self._stream.feed(data)
        return True
