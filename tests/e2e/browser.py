"""Drives a report in headless Chromium."""

import json
import os
import shutil

from harness import missing

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def start_chromium():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        missing("Chromium with its driver")
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        missing("Selenium")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(driver), options=options)


class Page:
    def __init__(self, chromium):
        self.chromium = chromium
        self.opened = set()

    def open(self, file, fragment="", width=1280, scheme="light"):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.opened.add(file.as_uri())
        self.chromium.get("about:blank")
        self.chromium.get(file.as_uri() + fragment)
        self.wait("'ready' in document.body.dataset")

    def value(self, expression, *arguments):
        return self.chromium.execute_script(f"return {expression}", *arguments)

    def wait(self, condition):
        self.chromium.execute_async_script(
            f"const look = () => {condition} ? arguments[0]() : setTimeout(look); look()"
        )

    def find(self, selector):
        return self.chromium.find_element("css selector", selector)

    def click(self, selector):
        element = self.find(selector)
        self.value("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def press(self, *keys):
        for key in keys:
            self.chromium.switch_to.active_element.send_keys(key)

    def texts(self, selector):
        """Of the elements that are shown."""
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.value(f"{shown}.map(e => e.textContent.trim().replace(/\\s+/g, ' '))", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def complaints(self):
        """The console's messages and every request but for the pages themselves, since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.chromium.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        requests = [url for url in urls if url not in self.opened and url != "data:,"]
        return self.chromium.get_log("browser") + requests
