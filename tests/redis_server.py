"""A real Redis server on loopback, with an append-only file and a password."""

import socket
import subprocess
import time
from contextlib import suppress

import redis
import redis.asyncio

from topiccrawl.frontier.redis.job import Job

PASSWORD = "s3cret-word"


def until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class RedisServer:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, retry=None)
        self.start()

    def start(self):
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {PASSWORD} --appendonly yes --dir".split()
        self.process = subprocess.Popen(["redis-server", *options, self.folder], stdout=subprocess.DEVNULL)
        until(self.answers)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()

    def kill(self):
        self.client.close()
        self.process.kill()
        self.process.wait()

    def job(self, name, **options):
        return Job(redis.asyncio.Redis.from_url(self.url), name, **options)
