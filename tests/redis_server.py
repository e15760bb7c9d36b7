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
    def __init__(self, folder, *options):
        self.options = options
        self.folder, self.port = folder, free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, retry=None)
        self.start()

    def start(self):
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {PASSWORD} --appendonly yes --dir".split()
        self.process = subprocess.Popen(
            ["redis-server", *options, self.folder, *self.options], stdout=subprocess.DEVNULL
        )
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


class RedisCluster:
    """Two primaries, and a replica of the second."""

    def __init__(self, folder):
        self.nodes, buses = [], [free_port() for _ in range(3)]
        for number, bus in enumerate(buses):
            (own := folder / f"node{number}").mkdir()
            options = f"--cluster-enabled yes --cluster-port {bus} --cluster-node-timeout 3000 --masterauth {PASSWORD}"
            self.nodes.append(RedisServer(own, *options.split(), "--repl-diskless-sync-delay", "0"))
        first, second, replica = self.nodes
        self.url = second.url
        self.say(first, "ADDSLOTSRANGE", 0, 8191)
        self.say(second, "ADDSLOTSRANGE", 8192, 16383)
        for node in (second, replica):
            self.say(node, "MEET", "127.0.0.1", first.port, buses[0])
        until(lambda: all(b"cluster_state:ok" in self.say(node, "INFO") for node in self.nodes))
        self.say(replica, "REPLICATE", self.say(second, "MYID"))
        until(lambda: replica.client.info("replication").get("master_link_status") == "up")

    @staticmethod
    def say(node, *words):
        return node.client.execute_command("CLUSTER", *words)

    def move_slot(self, source, target, key, pause):
        """Half of the slot's keys stand on each node for `pause` seconds."""
        slot, ids = self.say(source, "KEYSLOT", key), [self.say(node, "MYID") for node in (source, target)]
        self.say(target, "SETSLOT", slot, "IMPORTING", ids[0])
        self.say(source, "SETSLOT", slot, "MIGRATING", ids[1])
        keys = self.say(source, "GETKEYSINSLOT", slot, 10_000)
        for half in (keys[::2], keys[1::2]):
            source.client.migrate("127.0.0.1", target.port, half, 0, 5000, auth=PASSWORD)
            time.sleep(pause)
        for node in (target, source):
            self.say(node, "SETSLOT", slot, "NODE", ids[1])

    def kill(self):
        for node in self.nodes:
            node.kill()
