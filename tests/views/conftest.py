import shutil

import pytest
from view_samples import make_samples


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    return make_samples(tmp_path_factory.getbasetemp())


PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="module", params=PROGRAMS)  # Playwright's event loop must not outlive these tests
def browser(request):
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if not program:
        pytest.skip(f"needs {request.param} on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    channel = "moz-firefox" if request.param == "firefox" else None  # an ordinary Firefox, not Playwright's own build
    with playwright.sync_playwright() as driver:
        browser = getattr(driver, request.param).launch(executable_path=program, channel=channel)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page on which a script's error, a dialog or a breach of the content security policy fails the test."""
    page, complaints = browser.new_page(), []
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    yield page
    page.close()
    assert not complaints
