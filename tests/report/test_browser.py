"""The page in headless Chromium."""

import random
import shutil
import time
from dataclasses import replace

import numpy as np
import pytest
from reports import candidates, output, scored, spoilt, starter

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.metrics.protocols import score_text
from amr2text.report.page import report

pytestmark = pytest.mark.slow

MARKUP = "</script><script>document.title='run'</script><img src=x onerror=alert(1)> <!-- {{ 7*7 }} & é"
WANT = '(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity - :mod "<script>"))'


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "install Chromium, as with `apt-get install chromium`"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file offline. In the end, the page must have raised no error and asked for nothing else."""
    page, troubles = browser.new_page(offline=True), []
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: "/report.html" in request.url or troubles.append(request.url))

    def opened(path, query=""):
        page.goto(path.as_uri() + query)
        page.wait_for_selector("#example article")
        return page

    yield opened
    page.close()
    assert troubles == []


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    graphs, references = starter(150)
    graphs[:2], references[0] = [WANT, None], f"Reference {MARKUP}"
    plain, cycle = [MARKUP, "", *references[2:]], [MARKUP, "", *references[2:]]
    plain[70], cycle[120] = "Zebras.", f"{references[120]} Okapis too."
    lists = [[one, other] for one, other in zip(plain, cycle, strict=True)]
    kbest = candidates(folder / "k", lists, [1] * 150, smatch=[0.25, 0.5] * 150, novelty=[1.5, -2.0] * 150)
    flags = [[f"missing name: {MARKUP}"] if index in (0, 9) else [] for index in range(150)]
    outputs = [
        output("plain", plain, references, kind="external"),
        output("cycle", cycle, references, candidates=kbest, flags=flags),
    ]
    dev = scored(graphs[2:5], references[2:5], [output("plain", plain[2:5], references[2:5])], "dev")
    files = report("small", [dev, scored(graphs, references, outputs)], notes=[MARKUP])
    (folder / "report.html").write_bytes(files["report.html"])
    return folder / "report.html"


def listed(page):
    return [text.removesuffix("flagged") for text in page.locator("#list .id").all_text_contents()]


def k_best(page):
    page.get_by_text("k-best list").last.click()
    page.wait_for_selector(".kbest")
    return [row.locator("> *").all_text_contents() for row in page.locator(".kbest tr").all()]


def test_markup_stays_text_everywhere(visit, small):
    page = visit(small)
    assert page.locator("#example .sentence").all_text_contents() == [f"Reference {MARKUP}", MARKUP, MARKUP]
    assert page.text_content("#example .flag") == f"missing name: {MARKUP}"
    assert page.text_content(".notes li") == MARKUP == k_best(page)[1][1]
    page.fill("[name=query]", "<script>")
    assert listed(page) == ["test.1", "test.10"]
    assert page.title() == "small · amr2text" and page.locator("img, main script").count() == 0


def test_the_graph_is_drawn_with_its_reentrancy_and_no_box_covers_another(visit, small):
    page = visit(small)
    labels = {
        kind: page.locator(f".graph .{kind} text").all_text_contents()
        for kind in ("node", "again", "constant")
    }
    assert labels == {"node": ["want-01", "boy", "go-02"], "again": ["boy"], "constant": ["-", '"<script>"']}
    assert page.locator(".graph .reentrancy").count() == 1
    assert decode(page.text_content("#example pre")) == decode(WANT)
    page.select_option("[name=order]", "largest")
    boxes = [rect.bounding_box() for rect in page.locator(".graph rect").all()]

    def overlap(a, b):
        return all(
            a[at] < b[at] + b[n] and b[at] < a[at] + a[n] for at, n in [("x", "width"), ("y", "height")]
        )

    assert len(boxes) > 8 and sum(overlap(a, b) for a in boxes for b in boxes) == len(boxes)


def test_searching_filtering_and_sorting(visit, small):
    page = visit(small)
    for query, ids in {
        "ZEBRAS": ["test.71"],
        "go-02 :polarity boy é": ["test.1"],
        "zebras okapis": [],
    }.items():
        page.fill("[name=query]", query)
        assert listed(page) == ids and page.text_content("#count") == f"{len(ids)} of 150 graphs"
    page.fill("[name=query]", "")
    for only, ids in {"flags": ["test.1", "test.10"], "first": ["test.71", "test.121"]}.items():
        page.select_option("[name=only]", only)
        assert listed(page) == ids
    page.select_option("[name=only]", "")
    page.select_option("[name=system]", "plain")
    page.select_option("[name=order]", "worst")
    assert listed(page)[:3] == ["test.2", "test.71", "test.1"]
    assert "invalid" in page.text_content("#example .notice")
    page.select_option("[name=system]", "cycle")
    for order, first in {"behind": "test.121", "ahead": "test.71"}.items():
        page.select_option("[name=order]", order)
        assert listed(page)[0] == page.text_content("#example h3") == first
    assert page.text_content("#example .before") == "Before rescoring Zebras."
    head, first, second = k_best(page)
    assert (head, first) == (["rank", "sentence", "smatch", "novelty"], ["0", "Zebras.", "0.250", "1.500"])
    assert page.locator(".kbest .chosen > *").all_text_contents() == second


def test_a_link_sets_the_controls(visit, small):
    assert listed(visit(small, "?order=behind&only=first&system=gone&other=1")) == ["test.121", "test.71"]


def test_every_graph_can_be_reached_and_the_switches_change_the_page(visit, small):
    page = visit(small)
    page.locator("#list button").nth(99).click()
    page.keyboard.press("ArrowDown")
    assert page.text_content("#example h3") == "test.101" and len(listed(page)) == 150
    page.check("[name=split][value=dev]")
    page.wait_for_selector("#count:text-is('3 of 3 graphs')")
    assert page.locator("table.main:visible").get_attribute("aria-label") == "Scores, dev"
    page.check("input[name=metric][value=chrf]")
    assert page.locator("figcaption:visible").first.text_content() == "chrF by number of nodes"
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def large_split(folder, count=1898, systems=20, beam=15):
    """Each graph joins three of the starter corpus. Every other system is rescored, in nine of ten graphs."""
    rng, numbers, pairs = random.Random(0), np.random.default_rng(0), list(zip(*starter(), strict=True))
    graphs, references = [], []
    for _ in range(count):
        parts = rng.sample(pairs, 3)
        trees = [decode(graph) for graph, _ in parts]
        for number, tree in enumerate(trees):
            tree.reset_variables(f"{'xyz'[number]}{{i}}")
        graphs.append(
            f"(m / multi-sentence {' '.join(f':snt{n} {encode(t)}' for n, t in enumerate(trees, 1))})"
        )
        references.append(" ".join(sentence for _, sentence in parts))
    # Scoring each system would take minutes, so they share one's statistics, in other orders.
    results = score_text(spoilt(references, 0.3), references)
    outputs = []
    for number in range(systems):
        own, order, rescored = spoilt(references, 0.3, number), numbers.permutation(count), number % 2
        lists = list(zip(*(spoilt(own, 0.1, beam * number + rank) for rank in range(beam)), strict=True))
        chosen = numbers.integers(10 if rescored else 1, size=count)
        names = ["log_prob", "score", *["smatch", "fourth", "fifth"] * rescored]
        columns = {name: numbers.normal(0, 5, count * beam) for name in names}
        outputs.append(
            replace(
                output(f"system-{number}", own[:1], references[:1]),
                scores={result.metric: result.value for result in results},
                segments={r.metric: r.segments[order] for r in results if r.segments is not None},
                sentences=[sentences[rank] for sentences, rank in zip(lists, chosen, strict=True)],
                candidates=candidates(folder / f"{number}", lists, chosen, **columns),
            )
        )
    return scored(graphs, references, outputs)


def test_the_page_stays_quick_at_the_size_of_the_ldc_test_set(visit, tmp_path):
    """Run with -s to see the figures. The limits leave room for a busy machine."""
    split, path, seconds = large_split(tmp_path), tmp_path / "report.html", {}

    def timed(name, action):
        started = time.perf_counter()
        result = action()
        seconds[name] = round(time.perf_counter() - started, 2)
        return result

    path.write_bytes(timed("build", lambda: report("large", [split]))["report.html"])
    page = timed("open", lambda: visit(path))
    assert page.text_content("#count") == "1,898 of 1,898 graphs"
    timed("first search", lambda: page.fill("[name=query]", "the"))
    timed("next search", lambda: page.fill("[name=query]", "test.1898"))
    assert listed(page) == ["test.1898"]
    rows = timed("k-best list", lambda: k_best(page))
    assert [row[1] for row in rows[1:]] == split.outputs[-1].candidates.table["sentence"][-15:].to_pylist()
    page.fill("[name=query]", "")
    timed("sort", lambda: page.select_option("[name=order]", "worst"))
    print(f"{path.stat().st_size / 1e6:.1f} MB", seconds)
    assert path.stat().st_size < 30e6
    assert seconds.pop("build") < 120 and seconds.pop("open") < 10 and max(seconds.values()) < 3
