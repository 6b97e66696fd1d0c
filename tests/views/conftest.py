import shutil

import pytest
from view_samples import make_samples


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    return make_samples(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")  # Playwright's event loop must not outlive these tests
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page on which a script's error, a dialog or a breach of the content security policy fails the test."""
    page, complaints = browser.new_page(), []
    page.set_default_timeout(15_000)
    page.on("pageerror", complaints.append)
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    yield page
    page.close()
    assert not complaints
