"""The corpus: the digests of its columns, and the jobs that write its shards."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from amr2text.corpus.digest import digest
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source, locate
from amr2text.errors import UserError
from amr2text.pipeline.planning.jobs import Jobs
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import content_hash, remembered
from amr2text.settings.corpus import Split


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

    def _read_corpus(self) -> dict[Split, Any]:
        """Count each split's rows and digest its columns. The bad graphs of all are reported together."""
        splits, faults, store = {}, [], self._jobs.store
        for split, source in self.sources.items():
            identity = [
                source.model_dump(mode="json"),
                [content_hash(store, path) for path in source.files],
                self._jobs.code(["corpus.examples", "corpus.digest"]),
            ]
            try:
                splits[split] = remembered(store, "digests", identity, partial(_measure, source))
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
            without={"corpus.examples", "corpus.sources"},  # the digests stand for the code behind the rows
        )


def _measure(source: Source) -> dict[str, Any]:
    count = 0

    def counted() -> Iterator[dict[str, Any]]:
        nonlocal count
        for row in examples(source):
            count += 1
            yield row

    return {"columns": digest(counted()), "rows": count}
