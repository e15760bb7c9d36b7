import os
import re
from contextlib import closing

import pytest

from topiccrawl.process_pool import MAX_MEMORY, ProcessDiedError, ProcessPool


def test_a_call_gives_its_result_or_its_error_from_one_other_process():
    with closing(ProcessPool(2)) as workers:
        first = workers.call_and_wait(os.getpid)
        with pytest.raises(ValueError, match="invalid literal"):
            workers.call_and_wait(int, "x")
        assert workers.call_and_wait(print, "noise") is None
        assert workers.call_and_wait(os.getpid) == first != os.getpid()


def test_a_call_that_hangs_crashes_or_swells_ends_alone():
    with closing(ProcessPool(1, seconds=0.5)) as workers, pytest.raises(ProcessDiedError, match="too long"):
        workers.call_and_wait(re.match, "(a+)+$", "a" * 60 + "b")
    with closing(ProcessPool(1)) as workers:
        with pytest.raises(ProcessDiedError, match="crashed"):
            workers.call_and_wait(os._exit, 3)
        with pytest.raises(MemoryError):
            workers.call_and_wait(bytearray, 2 * MAX_MEMORY)
        assert workers.call_and_wait(abs, -1) == 1
