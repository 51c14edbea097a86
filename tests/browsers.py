"""One way to drive both browsers: Chromium by Playwright, and Firefox by Marionette."""

import time

from marionette_driver import By
from marionette_driver.errors import JavascriptException
from marionette_driver.keys import Keys
from playwright.sync_api import Error

PATIENCE = 20  # seconds


class Tab:
    """A script is the source of a function, which may be async."""

    def until(self, script, *arguments):
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                if self.run(script, *arguments):
                    return
            except (Error, JavascriptException):  # such as between two pages
                if time.monotonic() > deadline:
                    raise
            assert time.monotonic() < deadline, f"never true of {arguments}: {script}"
            time.sleep(0.05)

    def until_on_screen(self, selector):
        script = """selector => {
          const node = document.querySelector(selector);
          const { top } = node.getBoundingClientRect();
          return node.checkVisibility() && top > -1 && top < innerHeight - 10;
        }"""
        self.until(script, selector)

    def until_text(self, selector, text):
        self.until(
            "(selector, text) => document.querySelector(selector).textContent === text", selector, text
        )

    def count(self, selector):
        return self.run("selector => document.querySelectorAll(selector).length", selector)

    def top(self, selector):
        return self.run("selector => document.querySelector(selector).getBoundingClientRect().top", selector)

    def next_frames(self):
        self.run("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def back(self):
        self.run("() => { setTimeout(() => history.back()); }")


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page

    def go(self, url):
        self.page.goto(url, wait_until="domcontentloaded")

    def run(self, script, *arguments):
        return self.page.evaluate(f"given => ({script})(...given)", list(arguments))

    def click(self, selector):
        self.page.locator(selector).first.click()

    def choose(self, label):
        self.page.locator("select").select_option(label=label)

    def type(self, text):
        self.page.keyboard.type(text)

    def press(self, key):
        self.page.keyboard.press(key)


class FirefoxTab(Tab):
    KEYS = {"ArrowDown": Keys.ARROW_DOWN, "Enter": Keys.ENTER}

    def __init__(self, marionette):
        self.marionette = marionette

    def go(self, url):
        self.marionette.navigate(url)

    def run(self, script, *arguments):
        return self.marionette.execute_script(f"return ({script})(...arguments)", arguments, sandbox=None)

    def click(self, selector):
        self.marionette.find_element(By.CSS_SELECTOR, selector).click()

    def choose(self, label):
        self.marionette.find_element(By.XPATH, f"//option[.='{label}']").click()

    def type(self, text):
        self.marionette.actions.sequence("key", "keyboard").send_keys(text).perform()

    def press(self, key):
        self.type(self.KEYS[key])
