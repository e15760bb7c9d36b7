"""Runs `scrapy` and `topiccrawl` in real processes, forked from one that has imported them: that saves a second."""

import atexit
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from multiprocessing.connection import Connection

MAINS = {"scrapy": ("scrapy.cmdline", "execute"), "topiccrawl": ("topiccrawl.cli", "main")}

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        *("pytest", "scrapy.cmdline", "scrapy.core.engine", "scrapy.core.downloader.handlers.http11", "uvicorn"),
        *("topiccrawl.runner", "topiccrawl.addon", "topiccrawl.api.shared", "topiccrawl.web.app", "rich.console"),
        *("scrapy_redis.connection", "tldextract", "warcio", "markdown_it"),
    ]
)


class ForkedProcess:
    """As much of `Popen` as the tests use, with both outputs piped as text."""

    def __init__(self, command, cwd, env):
        (out, child_out), (err, child_err) = os.pipe(), os.pipe()
        with Connection(child_out) as stdout, Connection(child_err) as stderr:
            self._process = _context.Process(target=_run, args=(command, cwd, env, stdout, stderr))
            self._process.start()
        self.args, self.pid = command, self._process.pid
        self.stdout, self.stderr = (open(end, encoding="utf-8") for end in (out, err))  # noqa: SIM115, PTH123

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()
        self.stdout.close()
        self.stderr.close()

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            self.kill()
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def communicate(self, timeout=None):
        with ThreadPoolExecutor() as threads:
            outputs = threads.map(lambda pipe: pipe.read(), (self.stdout, self.stderr))
            self.wait(timeout)
            return tuple(outputs)

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(command, cwd, env, stdout, stderr):
    for number, pipe in enumerate((stdout, stderr), 1):
        os.dup2(pipe.fileno(), number)
        pipe.close()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv, sys.path[:0] = command, env["PYTHONPATH"].split(os.pathsep)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", 1, "utf-8", "backslashreplace") for number in (1, 2))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    module, name = MAINS[command[0]]
    try:
        sys.exit(getattr(import_module(module), name)())
    finally:
        atexit._run_exitfuncs()
