"""No LDC data is used: the trees are laid out as each release's documentation describes."""

import io
import shutil
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from amr2text.corpus import archives
from amr2text.corpus.examples import examples
from amr2text.errors import UserError
from amr2text.settings.corpus import LdcCorpus

LAYOUTS = {
    "LDC2015E86": ("LDC2015E86_DEFT_Phase_2_AMR_Annotation_R1", "deft-p2-amr-r1", [16833, 1368, 1371]),
    "LDC2016E25": ("any name", "deft-p2-amr-r2", [36521, 1368, 1371]),
    "LDC2017T10": ("abstract_meaning_representation_amr_2.0", "amr-release-2.0", [36521, 1368, 1371]),
    "LDC2020T02": ("amr_annotation_3.0", "amr-release-3.0", [55635, 1722, 1898]),
}
IDS = {
    "train": ["training.bolt", "training.proxy"],
    "dev": ["dev.bolt", "dev.proxy"],
    "test": ["test.bolt", "test.proxy"],
}
ENTRIES = {
    "amrs": "# ::id {id} ::snt-type body ::preferred\n# ::snt A <i>well-fed</i> cat.\n(c / cat)\n\n",
    "alignments": "# ::id {id}\n# ::tok A well @-@ fed cat .\n# ::alignments 4-1\n(c / cat~e.4)\n\n",
}
DEV_FILE = "dev/amr-release-3.0-amrs-dev-bolt.txt"


def lay_out(parent, release="LDC2020T02"):
    name, prefix, _ = LAYOUTS[release]
    files = {"docs/README.txt": "Not (a graph.", "data/frames/frames.txt": "run-01 ARG0: runner"}
    for kind, entry in ENTRIES.items():
        for source in ["proxy", "bolt"]:
            texts = {split: entry.format(id=f"{split}.{source}") for split in ["training", "dev", "test"]}
            files[f"data/{kind}/unsplit/{prefix}-{kind}-{source}.txt"] = "".join(texts.values())
            for split, text in texts.items():
                file = f"{prefix}-{kind}-{split}-{source}.txt"
                files[f"data/{kind}/split/{split}/{file}"] = f"# AMR release; corpus: {source}\n\n{text}"
                files[f"data/{kind}/split/{split}/._{file}"] = "\0\5\26\7Mac OS X"
    for path, text in files.items():
        (parent / name / path).parent.mkdir(parents=True, exist_ok=True)
        (parent / name / path).write_text(text)
    return parent / name


def pack(top, form="gztar"):
    return shutil.make_archive(top.parent.parent / "packed", form, top.parent, top.name)


def ids(sources):
    return {split: [row["id"] for row in examples(source)] for split, source in sources.items()}


@pytest.fixture
def top(tmp_path):
    return lay_out(tmp_path / "corpora")


@pytest.mark.parametrize("release", LAYOUTS)
@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("alignments", [False, True])
def test_each_release_gives_each_graph_once(located, tmp_path, release, packed, alignments):
    top = lay_out(tmp_path / "corpora", release)
    sources = located(LdcCorpus(ldc=pack(top) if packed else top, alignments=alignments))
    assert ids(sources) == IDS
    assert [(s.release, s.expected) for s in sources.values()] == [(release, n) for n in LAYOUTS[release][2]]
    row = next(examples(sources["dev"]))
    assert (row["sentence"], row["graph"]) == ("A well-fed cat.", "(c / cat)")
    assert row["tokens"] == ("A well @-@ fed cat ." if alignments else "A well - fed cat .")


@pytest.mark.parametrize("level", ["../..", "..", "data", "data/amrs", "data/amrs/split"])
def test_any_level_above_the_data_will_do(located, top, level):
    located(LdcCorpus(ldc=pack(top)))  # our own unpacked copy, below the highest level, is no second release
    assert ids(located(LdcCorpus(ldc=top / level))) == IDS


@pytest.mark.parametrize("form", ["tar", "bztar", "xztar", "zip"])
def test_other_kinds_of_archive(located, top, form):
    assert ids(located(LdcCorpus(ldc=pack(top, form)))) == IDS


def test_linked_folders_are_followed_once(located, top, tmp_path):
    links = tmp_path / "links"
    links.mkdir()
    for name, target in [("amr3", top), ("latest", top), ("loop", links)]:
        (links / name).symlink_to(target)
    assert ids(located(LdcCorpus(ldc=links))) == IDS


def test_only_a_wrong_count_is_warned_of(located, top, caplog):
    source = located(LdcCorpus(ldc=top))["dev"]
    assert len(list(examples(source.model_copy(update={"expected": 2})))) == 2
    assert caplog.text == ""
    assert len(list(examples(source))) == 2
    assert "dev: found 2 graphs, but LDC2020T02 is documented to have 1,722" in caplog.text


def test_a_stray_copy_is_left_out_with_a_warning(located, top, caplog):
    file = top / "data/amrs/split" / DEV_FILE
    shutil.copy(file, file.with_stem(f"{file.stem} - Copy"))
    assert ids(located(LdcCorpus(ldc=top))) == IDS
    assert "bolt - Copy.txt is not named like the files of LDC2020T02" in caplog.text


@pytest.mark.parametrize(
    ("level", "alignments", "message"),
    [
        ("absent.tgz", False, "absent.tgz: No such file"),
        ("docs", False, "holds none of LDC2015E86, LDC2016E25"),
        ("docs/README.txt", False, "not a whole tar or zip archive"),
        ("data/alignments", False, "add alignments: true"),
        ("data/amrs", True, "remove alignments: true"),
        ("data/amrs/split/training", False, "without its dev and test files"),
    ],
)
def test_a_wrong_path_says_what_to_name(located, top, level, alignments, message):
    with pytest.raises(UserError, match=message):
        located(LdcCorpus(ldc=top / level, alignments=alignments))


def test_an_unreadable_folder_is_named(located, top, caplog):
    denied = PermissionError(13, "Permission denied", str(top))  # chmod would not stop root
    with mock.patch("os.scandir", side_effect=denied), pytest.raises(UserError, match="holds none of"):
        located(LdcCorpus(ldc=top))
    assert f"{top} could not be searched: Permission denied" in caplog.text


def test_two_releases_are_listed_and_neither_is_guessed(located, top):
    lay_out(top.parent, "LDC2017T10")
    with pytest.raises(UserError, match=r"(?s)more than one release.*LDC2017T10 in .*LDC2020T02 in "):
        located(LdcCorpus(ldc=top.parent))


def test_a_folder_with_only_the_archive_points_to_it(located, tmp_path):
    (tmp_path / "amr_annotation_3.0_LDC2020T02.tgz").touch()
    with pytest.raises(UserError, match=r"LDC2020T02\.tgz is its archive, name that file"):
        located(LdcCorpus(ldc=tmp_path))


def test_an_archive_is_unpacked_once_and_again_when_it_changes(located, top):
    corpus = LdcCorpus(ldc=pack(top))
    file = located(corpus)["dev"].files[0]
    inode = file.stat().st_ino
    assert located(corpus)["dev"].files[0].stat().st_ino == inode
    (top / "data/amrs/split" / DEV_FILE).write_text(ENTRIES["amrs"].format(id="new"))
    assert ids(located(LdcCorpus(ldc=pack(top))))["dev"] == ["new", "dev.proxy"]


def test_runs_that_unpack_at_once_share_one_copy(located, top, cache):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(located, [LdcCorpus(ldc=pack(top))] * 4))
    assert [ids(sources) for sources in results] == [IDS] * 4
    assert len(list((cache / "ldc").iterdir())) == 1


@pytest.mark.parametrize("prefix", ["./", "../../../../escaped/", "{tmp}/escaped/", "link/"])
def test_member_names_never_decide_where_files_land(located, top, tmp_path, cache, prefix):
    archive, split = tmp_path / "odd.tar", top / "data/amrs/split"
    with tarfile.open(archive, "w") as tar:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        tar.addfile(link)
        for file in split.glob("*/*"):
            member = tarfile.TarInfo(f"{prefix.format(tmp=tmp_path)}{file.relative_to(split)}")
            member.size = file.stat().st_size
            tar.addfile(member, io.BytesIO(file.read_bytes()))
    before = set(tmp_path.rglob("*"))
    assert ids(located(LdcCorpus(ldc=archive))) == IDS
    created = set(tmp_path.rglob("*")) - before - {cache.parent}
    assert all(path.is_relative_to(cache) and not path.is_symlink() for path in created)
    assert sum(path.is_file() for path in created) == 6


def test_a_zip_file_with_backslashes(located, top, tmp_path):
    with zipfile.ZipFile(tmp_path / "windows.zip", "w") as zipped:
        for file in top.rglob("*.txt"):
            zipped.writestr("\\".join(file.relative_to(top).parts), file.read_bytes())
    assert ids(located(LdcCorpus(ldc=tmp_path / "windows.zip"))) == IDS


def test_a_link_in_place_of_data_is_refused(located, top, cache):
    file = top / "data/amrs/split" / DEV_FILE
    file.unlink()
    file.symlink_to(top / "docs/README.txt")
    with pytest.raises(UserError, match=r"dev-bolt\.txt is a link"):
        located(LdcCorpus(ldc=pack(top)))
    assert not cache.exists()


def test_an_archive_past_the_limit_is_refused(located, top, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 100)
    with pytest.raises(UserError, match="the limit is 100"):
        located(LdcCorpus(ldc=pack(top)))


@pytest.mark.parametrize("form", ["gztar", "xztar", "zip"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:40],
        lambda data: data[: len(data) // 2],
        lambda data: data[:-8] + b"\xff" * 8,
    ],
    ids=["empty", "barely begun", "half", "wrong ending"],
)
def test_a_damaged_archive_is_refused_and_leaves_nothing(located, top, tmp_path, cache, form, damage):
    archive = tmp_path / pack(top, form)
    archive.write_bytes(damage(archive.read_bytes()))
    with pytest.raises(UserError, match=r"not a whole tar or zip archive|download it again"):
        located(LdcCorpus(ldc=archive))
    assert list(cache.glob("ldc/*")) == []
