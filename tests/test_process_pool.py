import os
import re
import signal
from contextlib import closing

import pytest

from topiccrawl.process_pool import MAX_MEMORY, ProcessDiedError, ProcessPool


def test_a_call_returns_its_result_or_raises_its_error_and_the_child_process_is_reused():
    with closing(ProcessPool(2)) as pool:
        first = pool.call_and_wait(os.getpid)
        with pytest.raises(ValueError, match="invalid literal"):
            pool.call_and_wait(int, "x")
        assert pool.call_and_wait(print, "noise") is None
        assert pool.call_and_wait(os.getpid) == first != os.getpid()


@pytest.mark.parametrize("size", [1, 1_000_000])
def test_a_process_that_was_killed_while_idle_does_not_fail_the_next_call(size):
    with closing(ProcessPool(1)) as pool:
        os.kill(pool.call_and_wait(os.getpid), signal.SIGTERM)
        assert pool.call_and_wait(len, bytes(size)) == size


def test_a_call_that_hangs_crashes_or_uses_too_much_memory_does_not_break_the_pool():
    with closing(ProcessPool(1, seconds=0.5)) as pool, pytest.raises(ProcessDiedError, match="too long"):
        pool.call_and_wait(re.match, "(a+)+$", "a" * 60 + "b")
    with closing(ProcessPool(1)) as pool:
        with pytest.raises(ProcessDiedError, match="crashed"):
            pool.call_and_wait(os._exit, 3)
        with pytest.raises(MemoryError):
            pool.call_and_wait(bytearray, 2 * MAX_MEMORY)
        assert pool.call_and_wait(abs, -1) == 1
