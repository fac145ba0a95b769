"""Drives a report in headless Chromium and Firefox."""

import itertools
import json
import os
import shutil

from harness import missing

TAB, ENTER, ESCAPE, END, RIGHT, DOWN = "\ue004", "\ue007", "\ue00c", "\ue010", "\ue014", "\ue015"
HEIGHT = 900
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Each would make a new process or frame for every load.
    "--disable-site-isolation-trials",
    "--disable-features=RenderDocument,BackForwardCache,SpareRendererForSitePerProcess",
]


def selenium_for(browser, driver):
    """Selenium's module, and the paths of the two programs."""
    paths = shutil.which(browser), shutil.which(driver)
    if not all(paths):
        missing(f"{browser} with {driver}")
    try:
        from selenium import webdriver
    except ImportError:
        missing("Selenium")
    return webdriver, *paths


class Page:
    """What a test does with a page. Each browser adds its `driver`, `emulate` and `complaints`."""

    screen = None
    loads = itertools.count()

    def open(self, file, fragment="", width=1280, scheme="light"):
        if self.screen != (width, scheme):
            self.screen = width, scheme
            self.emulate(width, scheme)
        # The query makes it a new load. Firefox's driver does not wait for one to the same path with a fragment.
        if fragment and self.driver.current_url.startswith(file.as_uri()):
            self.driver.get("about:blank")
        self.driver.get(f"{file.as_uri()}?{next(self.loads)}{fragment}")
        self.wait("'ready' in document.body.dataset")

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait(self, condition):
        self.driver.execute_async_script(f"const look = () => {condition} ? arguments[0]() : setTimeout(look); look()")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        element = self.find(selector)
        self.value("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def choose(self, name, value):
        self.click(f"[name={name}] [value='{value}']")

    def press(self, *keys):
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)

    def close_panel(self):
        self.click("#close")
        self.wait("!/(check|finding|kernel)=/.test(location.hash)")

    def texts(self, selector):
        """Of the elements that are shown."""
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.value(f"{shown}.map(e => e.textContent.trim().replace(/\\s+/g, ' '))", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def is_in_view(self, selector):
        """Whether both ends of the first such element can be seen without scrolling, with nothing over them."""
        script = """const element = document.querySelector(arguments[0]), boxes = [...element.getClientRects()];
            const ends = [[boxes[0].left + 3, boxes[0].top + 3], [boxes.at(-1).right - 3, boxes.at(-1).bottom - 3]];
            return ends.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));"""
        return self.driver.execute_script(script, selector)


class Chromium(Page):
    def __init__(self, _folder):
        webdriver, browser, driver = selenium_for("chromium", "chromedriver")
        options = webdriver.ChromeOptions()
        options.binary_location = browser
        for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)

    def emulate(self, width, scheme):
        metrics = {"width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def complaints(self):
        """The console's messages and every request but for a page itself, since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        urls = [each["request"]["url"] for each in sent if each["request"]["url"] != each["documentURL"].split("#")[0]]
        return self.driver.get_log("browser") + [url for url in urls if url != "data:,"]


class Firefox(Page):
    def __init__(self, folder):
        webdriver, browser, driver = selenium_for(
            "firefox-esr" if shutil.which("firefox-esr") else "firefox", "geckodriver"
        )
        options = webdriver.FirefoxOptions()
        options.binary_location = browser
        options.add_argument("--headless")
        options.set_preference("network.dns.disabled", True)
        options.set_preference("dom.ipc.processPrelaunch.enabled", False)
        options.set_preference("fission.autostart", False)
        # WebDriver itself offers neither a phone's width nor the console, so both come from the browser's own window.
        log = str(folder / "geckodriver.log")
        service = webdriver.firefox.service.Service(driver, service_args=["--allow-system-access"], log_path=log)
        self.driver = webdriver.Firefox(service=service, options=options)
        self.driver.set_window_size(1500, HEIGHT + 200)

    def in_own_window(self, script, *arguments):
        with self.driver.context(self.driver.CONTEXT_CHROME):
            return self.driver.execute_script(script, *arguments)

    def emulate(self, width, scheme):
        script = """gBrowser.selectedBrowser.style.cssText = `width: ${arguments[0]}px; height: ${arguments[1]}px`;
            Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override", arguments[2]);"""
        self.in_own_window(script, width, HEIGHT, ["dark", "light"].index(scheme))

    def complaints(self):
        """The pages' errors since the last call. A request would be among them, since the page forbids any."""
        script = """const errors = Services.console.getMessageArray().filter(one =>
                one instanceof Ci.nsIScriptError && one.sourceName.startsWith("file:") && one.logLevel === one.error);
            Services.console.reset();
            return errors.map(String);"""
        return self.in_own_window(script)
