"""Firefox and WebKit, driven by Selenium. `make test-browsers` runs this directory."""

import shutil
from pathlib import Path

import pytest
from selenium import webdriver

from tests.browser.hosting import serve_site
from tests.other_browsers.selenium_page import SeleniumPage
from tests.site_fixtures import site, site_directory  # noqa: F401
from tests.support import ROOT

# Firefox must contact only the tests' servers, whose addresses need no name resolution.
FIREFOX_OFFLINE_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
}


def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    for name, value in FIREFOX_OFFLINE_PREFERENCES.items():
        options.set_preference(name, value)
    driver = shutil.which("geckodriver") or str(ROOT / "build/gecko/bin/geckodriver")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def launch_webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


@pytest.fixture(scope="session", params=[launch_firefox, launch_webkit], ids=["firefox", "webkit"])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1200, 950)
        yield driver


@pytest.fixture
def tab(driver, site):
    return SeleniumPage(driver, site)


@pytest.fixture(params=["top_level", "sandboxed"])
def tab_or_frame(request, driver, site):
    """The site at the top level, and then in a sandboxed frame, where storage is denied."""
    with serve_site() as host_server:
        yield SeleniumPage(driver, site, host_server if request.param == "sandboxed" else None)
