"""The corpus: the digests of its columns, and the jobs that write its shards."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

from amr2text.corpus.digest import digest
from amr2text.corpus.examples import examples
from amr2text.corpus.more import MoreSource, more_rows
from amr2text.corpus.sources import Source, files_of, locate
from amr2text.errors import UserError
from amr2text.pipeline.planning.jobs import Jobs
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import content_hash, remembered
from amr2text.settings.base import Settings
from amr2text.settings.corpora import GoldData
from amr2text.settings.corpus import Split

_READERS = ("corpus.examples", "corpus.more", "corpus.sources")
"""The digests stand for the code behind the rows."""


class Data:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs, experiment = jobs, jobs.experiment
        self.sources = locate(
            experiment.corpus,
            cache=jobs.store / "corpora",
            downloads=experiment.downloads,
            skip_invalid=experiment.skip_invalid,
        )
        self._splits = self._read_corpus()
        self.shards = {split: self._shard(source) for split, source in self.sources.items()}

    def rows(self, split: Split) -> int:
        return int(self._splits[split]["rows"])

    def digests(self, split: Split, *columns: str) -> dict[str, dict[str, str]]:
        return {split: {column: self._splits[split]["columns"][column] for column in columns}}

    def more(self, name: str) -> Spec:
        """Give the job that writes one of the `corpora` as shards. Its identity has their digests."""
        if job := self._jobs.by_label.get(f"gather/{name}"):
            return job
        settings, skip_invalid = self._jobs.experiment.corpora[name], self._jobs.experiment.skip_invalid
        kind: Literal["graphs", "text"] = "graphs" if isinstance(settings, GoldData) else "text"
        files = files_of(getattr(settings, kind), f"corpora.{name}.{kind}")
        source = Source(split="train", files=files, skip_invalid=skip_invalid, corpus=name)
        more = MoreSource(kind=kind, source=source, held_out=[self.sources["dev"], self.sources["test"]])

        def measure() -> dict[str, Any]:
            removed: Counter[str] = Counter()
            return _measure(more_rows(more, removed)) | {"removed": removed}

        read = [path for each in (source, *more.held_out) for path in each.files]
        corpus = self._remembered(more, read, "corpus.more", measure)
        arguments = more.model_dump(mode="json")
        return self._jobs.add("gather", name, {"corpus": corpus}, {}, arguments=arguments, without=_READERS)

    def _remembered(self, what: Settings, files: list[Path], reader: str, measure: Callable[[], Any]) -> Any:
        store = self._jobs.store
        hashes = [content_hash(store, path) for path in files]
        identity = [what.model_dump(mode="json"), hashes, self._jobs.code([reader, "corpus.digest"])]
        return remembered(store, "digests", identity, measure)

    def _read_corpus(self) -> dict[Split, Any]:
        """Count each split's rows and digest its columns. The bad graphs of all are reported together."""
        splits, faults = {}, []
        for split, source in self.sources.items():
            try:
                measure = partial(_measure, examples(source))
                splits[split] = self._remembered(source, source.files, "corpus.examples", measure)
            except UserError as error:
                faults.append(str(error))
        if faults:
            raise UserError("\n".join(faults))
        return splits

    def _shard(self, source: Source) -> Spec:
        data = {source.split: self._splits[source.split]["columns"]}
        return self._jobs.add(
            "shard",
            source.split,
            {"data": data, "release": [source.release, source.expected]},
            {},
            arguments=source.model_dump(mode="json"),
            without=_READERS,
        )


def _measure(rows: Iterable[dict[str, Any]]) -> dict[str, Any]:
    count = 0

    def counted() -> Iterator[dict[str, Any]]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    return {"columns": digest(counted()), "rows": count}
