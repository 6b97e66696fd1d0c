import html
import json
import re
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from view_samples import CLASSES, SCRIPT, cut_figures, scrolls_sideways

import lexspace
from lexspace.views.explorer import explore


@pytest.fixture(scope="module")
def explorer(samples):
    with explore(samples.space, 0, open_browser=False) as running:
        yield running


def get(explorer, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(explorer.url).netloc, timeout=20)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    return response


def links(response, view=""):
    return {html.unescape(href) for href in re.findall(rf'href="(/{view}[^"]*)"', response.text)}


def test_the_keyboard_leads_from_a_word_to_its_sketch_and_sentences(explorer, page, samples):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(explorer.url + "cluster")
    page.keyboard.type("/vio")
    page.wait_for_selector("#suggestions li:text-is('violin')")
    page.keyboard.type("lin\n")
    page.get_by_role("heading", name="verbs with violin as object").wait_for()
    page.get_by_role("link", name="tune", exact=True).press("Enter")
    page.get_by_role("heading", name="violin + tune").wait_for()

    expected = lexspace.lines(samples.space, "violin", collocate="tune").lines["text"].to_list()
    assert 20 < len(expected) <= 40
    page.locator("summary").first.press("Enter")
    assert expected[0] in page.locator("details[open] p").inner_text()
    assert page.locator("summary mark").all_inner_texts() == ["tune", "violin"] * 20
    page.get_by_role("link", name="Next").click()
    page.wait_for_url("**offset=20*")
    page.reload()
    assert page.locator("summary").count() == len(expected) - 20
    assert all(url.startswith(explorer.url) for url in requests)


def test_one_box_takes_queries_and_the_subcorpus_stays_chosen(themed_space, page):
    query = '[pos="ADJ"] "cat"'
    with explore(themed_space, 0, open_browser=False) as explorer:
        page.goto(explorer.url)
        page.get_by_label("Word", exact=True).fill(query)
        page.get_by_label("Subcorpus").fill("genre=news")
        page.keyboard.press("Enter")
        page.get_by_text(f"of {lexspace.lines(themed_space, query, where='genre=news').total} · genre=news").wait_for()
        page.get_by_label("Order").select_option("left")
        page.get_by_role("button", name="Sort").click()
        page.get_by_text("by left context · genre=news").wait_for()

        page.get_by_role("link", name="Frequency").click()
        page.get_by_label("Count by").select_option("word")
        page.get_by_role("button", name="Count").click()
        page.wait_for_url("**by=word")
        counts = lexspace.frequency(themed_space, query, where="genre=news").rows["count"].to_list()
        widths = [float(bar.get_attribute("width")) for bar in page.locator(".drawing:visible rect").all()]
        assert [width / widths[0] for width in widths] == pytest.approx([own / counts[0] for own in counts], abs=0.01)

        page.get_by_role("link", name="Word lists").click()
        page.get_by_label("Keywords against").fill("genre=blog")
        page.get_by_role("button", name="List").click()
        page.get_by_role("heading", name="Key words").wait_for()
        page.locator("tbody a").first.click()
        page.wait_for_url("**/search?*where=genre%3Dnews")


def test_a_pasted_list_is_clustered(explorer, page):
    page.goto(explorer.url)
    page.get_by_role("link", name="Cluster a list").click()
    page.get_by_label("Words").fill(f"cat\ndog\ncow\npear\nplum\n{SCRIPT}\n</textarea>")
    page.get_by_label("Clusters", exact=True).fill("2")
    page.get_by_role("button", name="Cluster").click()
    page.get_by_role("heading", name="6 words in 2 clusters").wait_for()
    found = [set(words.split(", ")) for words in page.locator("dt:text-is('words') + dd").all_inner_texts()]
    assert sorted(found, key=min) == [{"pear", "plum", SCRIPT}, {"cat", "dog", "cow"}]
    assert page.locator(".warning").inner_text() == "No vector (1): </textarea>"


@pytest.mark.parametrize("view", ["sketch", "similar", "lines", "contrast"])
def test_a_script_shows_as_text_and_fits_a_phone(explorer, page, view):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{explorer.url}{view}?{urlencode({'word': SCRIPT, 'other': 'cat'})}")
    assert SCRIPT in page.locator("h1").inner_text()
    assert page.locator("body script").count() == 0
    assert not scrolls_sideways(page)


@pytest.mark.parametrize(
    "path",
    [
        "/sketch?word=peel",
        "/similar?word=pear",
        "/contrast?word=cat&other=pear",
        "/cluster?words=cat,dog,pear,plum&k=2",
    ],
)
def test_every_collocate_and_context_leads_to_sentences(explorer, path):
    found = links(get(explorer, path), "lines")
    assert len(found) > 8
    for link in sorted(found)[:25]:
        assert '<mark class="word">' in get(explorer, link).text, link


def test_a_miss_links_to_near_words(explorer):
    response = get(explorer, "/contrast?word=cat&other=violn")
    assert response.status == 404
    assert "/contrast?word=cat&other=violin" in links(response)
    assert json.loads(get(explorer, "/suggest?word=ce").text)[0] == "cello"


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org:80", "127.0.0.1@example.org", ""])
def test_foreign_hosts_are_refused(explorer, host):
    response = get(explorer, "/sketch?word=tune", Host=host)
    assert response.status == 403
    assert "violin" not in response.text


def test_a_tunnel_may_change_the_port(explorer):
    response = get(explorer, "/", Host="localhost:9000")
    assert response.status == 200
    assert "default-src 'none'" in response.getheader("Content-Security-Policy")
    assert "unsafe" not in response.getheader("Content-Security-Policy")


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/../html.py", 404, "No such page"),
        ("/sketch?word=" + "a" * 2001, 400, "at most 2,000"),
        ("/search?word=[lemma=cat]", 400, "at character 8"),
        ("/search?word=(([]{99}){99}){99}", 400, "1,000 tokens at most"),
        ("/search?word=qqqq", 404, "Try its base form"),
        ("/lines?word=cat&where=no=such", 400, "no metadata"),
        ("/words?against=starter", 400, "KEY=VALUE"),
        ("/sketch?word=%ff%00", 404, "not in this space"),
        ("/sketch?" + "word=a&" * 60, 400, "fields"),
        ("/lines?word=cat&offset=-1", 400, "whole number"),
        ("/lines?word=cat&offset=99999", 200, "no lines after"),
        ("/lines?word=cat&context=no:such", 400, "no context"),
        ("/contrast?word=cat&other=tune", 400, "one part of speech"),
        ("/cluster?words=cat,dog&k=3", 400, "from 1 to 2"),
        ("/cluster?words=" + ",".join(f"w{number}" for number in range(5001)), 400, "up to 5,000"),
        ("/cluster?words=" + "a" * 66_000, 414, "lexspace cluster"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_explained(explorer, path, status, cause):
    response = get(explorer, path)
    assert (response.status, cause in response.text) == (status, True)


def test_it_only_reads(explorer):
    assert get(explorer, "/cluster", "POST").status == 501


def test_a_taken_port_gets_a_message(explorer, samples):
    with pytest.raises(lexspace.LexspaceError, match="Choose another with --port"):
        explore(samples.space, urlsplit(explorer.url).port, open_browser=False)


def test_dense_vectors_have_neighbours_and_clusters_and_no_dead_link(samples):
    with explore(samples.vectors, 0, open_browser=False) as dense:
        for path in ("/", "/similar?word=place1", "/cluster?words=place1,place2,place3,place4&k=2"):
            found = links(get(dense, path))
            assert any(link.startswith("/similar?word=place") for link in found)
            assert {get(dense, link).status for link in found} == {200}
        assert "no named contexts" in get(dense, "/sketch?word=place1").text


def test_a_space_without_sentences_offers_no_lines(samples, tmp_path):
    space = lexspace.build(samples.corpus, tmp_path / "bare.space", sentences=False, workers=1)
    with explore(space, 0, open_browser=False) as bare:
        response = get(bare, "/sketch?word=cat")
    assert all(verb in response.text for verb in CLASSES["animal"][1])
    assert not links(response, "lines")


def test_pasted_words_that_are_dropped_are_named(explorer):
    page = get(explorer, "/cluster?k=2&words=cat%0Adog%0Aplum%0A%23pear")
    assert "skipped 1 line" in page.text and "#pear" in page.text


def test_senses_lead_to_their_own_sketch_and_lines(topical_space, page):
    second = lexspace.senses(topical_space, "crane").senses.row(1, named=True)
    with explore(topical_space, 0, open_browser=False) as explorer:
        page.goto(explorer.url + "similar?word=crane")
        like, related = (page.get_by_role("heading", name=name).bounding_box() for name in ("Like it", "Related"))
        assert like["y"] == related["y"] and like["x"] < related["x"]
        page.get_by_role("link", name="Senses").click()
        page.get_by_role("link", name=second["label"]).click()
        page.get_by_text(f"sense 2 · {second['count']} occurrences").wait_for()
        page.get_by_role("link", name="winch", exact=True).first.click()
        page.get_by_label("Order").select_option("left")
        page.get_by_role("button", name="Sort").click()
        page.wait_for_url("**sense=2*sort=left")


@pytest.fixture(scope="module")
def starter():
    with explore("starter", 0, open_browser=False) as running:
        yield running


@pytest.mark.parametrize("view", ["contrast?word=government&other=administration", "sketch?word=have", "words"])
def test_no_figure_is_cut_at_any_width(starter, page, view):
    page.goto(starter.url + view)
    for width in (1600, 1280, 1024, 820, 600, 390, 320):
        page.set_viewport_size({"width": width, "height": 700})
        assert (width, cut_figures(page), scrolls_sideways(page)) == (width, [], False)


def test_a_contrast_keeps_the_part_of_speech_and_both_words(starter, page):
    page.goto(starter.url + "sketch?word=end")
    page.get_by_role("link", name="Contrast").click()
    page.get_by_label("Contrast with").fill("finish")
    page.get_by_label("Contrast with").press("Enter")
    page.get_by_role("heading", name="end and finish").wait_for()
    assert page.locator(".title p").inner_text().startswith("noun")
    page.get_by_role("link", name="end/VERB").click()
    page.locator(".title p", has_text="verb").wait_for()
    assert page.locator("h1").inner_text() == "end and finish"


def test_a_correction_is_suggested_and_chosen_by_key_or_click(starter, page):
    for choose in (lambda own: own.click(), lambda own: [page.keyboard.press(key) for key in ("ArrowDown", "Enter")]):
        page.goto(starter.url)
        page.get_by_label("Word", exact=True).press_sequentially("recieve")
        page.wait_for_function("() => document.querySelector('#suggestions li')?.textContent === 'receive'")
        choose(page.get_by_role("option", name="receive", exact=True))
        page.get_by_role("heading", name="objects of receive").wait_for()


@pytest.mark.parametrize("typed", ["qqq*", "ripe violin", '[lemma="Cat"] [] "x"', "qqqq", "[lemma=cat]"])
def test_a_search_without_a_hit_stays_in_the_box_and_gets_advice(explorer, page, typed):
    page.goto(explorer.url)
    page.get_by_label("Word", exact=True).fill(typed)
    page.keyboard.press("Enter")
    page.get_by_text(re.compile("To find more|Try its base form|at character")).wait_for()
    assert page.get_by_label("Word", exact=True).input_value() == typed


def test_a_collocate_needs_no_relation(explorer, samples):
    total = lexspace.lines(samples.space, "violin", collocate="tune").total
    assert f"of {total}" in get(explorer, "/lines?word=violin&collocate=tune").text


def test_a_cut_list_leads_to_more(starter, page):
    page.goto(starter.url + "similar?word=violin")
    page.get_by_role("link", name="Show more").click()
    page.get_by_text("These are the first 100 neighbours").wait_for()
    assert page.locator("section").first.locator("tbody").count() == 100
    page.wait_for_load_state()
    assert page.evaluate("scrollY") > 0
