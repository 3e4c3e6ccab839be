import os
import sys
import time

import pytest

from zsda_core.datasets.loading import load_upload
from zsda_core.readers.isolation import IsolatedReader


def test_a_crash_or_a_stall_is_a_message_and_the_next_upload_is_read():
    isolated = IsolatedReader(seconds=0.2)
    with pytest.raises(ValueError, match=r"took over 0\.2 seconds"):
        isolated(time.sleep, 60)
    isolated.seconds = 120
    with pytest.raises(ValueError, match="crashed"):
        isolated(os._exit, 1)
    assert isolated(load_upload, {"a.csv": b"p,label\n1,a\n2,b\n"}).X.tolist() == [[1], [2]]
    with pytest.raises(ValueError, match="encoding") as caught:
        isolated(load_upload, {"a.csv": b"\xff\xfe"})
    assert caught.value.option == "encoding"


@pytest.mark.skipif(sys.platform != "linux", reason="Memory is watched on Linux alone.")
def test_a_reader_that_takes_too_much_memory_is_ended():
    with pytest.raises(ValueError, match="more memory than this server allows"):
        IsolatedReader(seconds=120, megabytes=1)(time.sleep, 60)
