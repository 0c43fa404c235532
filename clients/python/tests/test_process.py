import multiprocessing
import os
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import burrows
from burrows import _calls
from burrows._process import get_engine

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These read /proc, and fork.")

#: Far more work than any test would wait for.
ENDLESS_OPTIONS = {"segment": 8, "mfw": "1:80:1", "measure": [f"minkowski:{1.001 + p / 100}" for p in range(400)]}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process_id):
    with suppress(FileNotFoundError, ProcessLookupError):
        return "zombie" not in Path(f"/proc/{process_id}/status").read_text()
    return False


def get_running_job_count():
    return get_engine().send_request("GET", "../health").fields["running"]


def run_endless_sweep(texts, monkeypatch, on_progress):
    monkeypatch.setattr(_calls.ProgressBar, "update", lambda _, progress: on_progress())
    burrows.sweep(texts, **ENDLESS_OPTIONS)


def test_only_the_user_can_reach_the_engine():
    status = Path(get_engine().address).parent.stat()
    assert (stat.S_IMODE(status.st_mode), status.st_uid) == (0o700, os.getuid())


def test_killing_the_parent_ends_the_engine_even_if_a_fork_survives():
    script = """
import os, sys
from burrows._process import get_engine
engine = get_engine()
if os.fork() == 0:
    print(engine.process.pid, engine.address, flush=True)
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        engine_id, address = parent.stdout.readline().decode().split()
        assert is_running(engine_id)
        parent.kill()
        wait_until(lambda: not is_running(engine_id))
    assert not Path(address).parent.exists()


def test_killing_the_engine_raises_and_the_next_call_works(texts, monkeypatch):
    index = burrows.tabulate(texts)
    expected = burrows.distances(index)
    with pytest.raises(burrows.EngineError, match="status -9"):
        run_endless_sweep(texts, monkeypatch, get_engine().process.kill)
    assert burrows.distances(index).equals(expected)


def test_ctrl_c_cancels_the_job_and_keeps_the_engine(texts, monkeypatch):
    engine = get_engine()

    def interrupt_both():
        assert get_running_job_count() == 1
        engine.process.send_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        run_endless_sweep(texts, monkeypatch, interrupt_both)
    wait_until(lambda: get_running_job_count() == 0)
    assert len(burrows.count(texts)) == 12
    assert get_engine() is engine


def test_a_terminal_shows_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    progress_bar = _calls.ProgressBar()
    progress_bar.update({"stage": "sweeping", "done": 1, "total": 4})
    progress_bar.close()
    assert "sweeping:  25%" in capsys.readouterr().err


def test_an_unused_index_is_deleted_from_the_engine(texts):
    index = burrows.tabulate(texts)
    upload_id = index._get_upload_id()
    del index
    burrows.measures()
    assert get_engine().send_request("DELETE", f"corpora/{upload_id}").fields["code"] == "NOT_FOUND"


def test_threads_and_forks_get_the_same_results(texts):
    index = burrows.tabulate(texts)
    expected = burrows.distances(index)
    with ThreadPoolExecutor(2) as executor:
        results = list(executor.map(burrows.distances, [index] * 6))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results += pool.map(burrows.distances, [index] * 2)
    results.append(burrows.distances(index))
    assert all(result.equals(expected) for result in results)
