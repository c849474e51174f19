import os
import threading

import pytest

from amr2text.pipeline import store


def test_work_that_fails_does_not_count_and_leaves_nothing_to_the_next_try(tmp_path):
    folder = tmp_path / "stage" / "key"

    def fail():
        (folder / "half").touch()
        raise OSError("No space left on device")

    with pytest.raises(OSError):
        store.fill(folder, fail)
    assert not store.is_done(folder)
    store.fill(folder, lambda: {"found": [path.name for path in folder.iterdir()]})
    assert store.read_json(folder / store.RECORD) == {"found": []}


def test_a_key_is_computed_once_however_many_ask(tmp_path):
    calls = []

    def work():
        calls.append(threading.Event().wait(0.1))
        return {}

    threads = [threading.Thread(target=store.fill, args=(tmp_path / "key", work)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(calls) == 1 and store.is_done(tmp_path / "key")


def test_a_large_file_is_hashed_again_when_it_changes_under_its_old_time(tmp_path):
    path, hashes = tmp_path / "large", []
    for byte in (b"a", b"b", b"a"):
        path.write_bytes(byte * 9_000_000)
        os.utime(path, (1, 1))
        hashes.append(store.content_hash(tmp_path / "store", path))
    assert hashes[0] == hashes[2] != hashes[1]
