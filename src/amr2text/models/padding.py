"""Reads a padded batch in groups, so that little work goes to the padding."""

from collections.abc import Iterator, Sequence

_LEAST_FILL = 0.85


def similar_lengths(lengths: Sequence[int]) -> Iterator[tuple[slice, int]]:
    """Cut rows into runs of about one length, and give each run with its greatest.

    >>> [(rows.start, rows.stop, longest) for rows, longest in similar_lengths([100, 90, 50, 48, 52, 100])]
    [(0, 2, 100), (2, 5, 52), (5, 6, 100)]
    """
    start, shortest, longest = 0, lengths[0], lengths[0]
    for row, length in enumerate(lengths):
        if min(shortest, length) < _LEAST_FILL * max(longest, length):
            yield slice(start, row), longest
            start, shortest, longest = row, length, length
        shortest, longest = min(shortest, length), max(longest, length)
    yield slice(start, len(lengths)), longest
