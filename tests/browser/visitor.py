"""What a user does in the browser."""

from playwright.sync_api import expect


class Visitor:
    def __init__(self, page, address):
        self.page, self.address = page, address
        page.set_viewport_size({"width": 1300, "height": 1400})

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")

    def settle(self):
        self.page.wait_for_timeout(300)
        self.page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()

    def go(self, name):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
        self.settle()

    def click(self, name, role="button"):
        self.settle()
        self.page.get_by_role(role, name=name).last.click()

    def tick(self, option):
        self.settle()
        self.page.get_by_test_id("stRadio").get_by_text(option).click()

    def choose(self, label, option):
        self.click(label, "combobox")
        self.page.get_by_role("option", name=option, exact=True).click()

    def type(self, label, text):
        self.settle()
        box = self.page.locator("input").and_(self.page.get_by_label(label)).last
        box.fill(text)
        box.press("Enter")

    def upload(self, path, which=0):
        self.settle()
        self.page.locator("input[type=file]").nth(which).set_input_files(path)

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return download.value.path().read_text("utf-8-sig")

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def legend(self, *names):
        expect(self.page.locator(".legend .name")).to_have_text(list(names))

    def map_rests(self):
        self.settle()
        expect(self.page.locator(".embedx-map")).to_have_attribute("aria-busy", "false")

    def spot(self, across, down):
        """The pixel at these shares of the map's width and height."""
        box = self.page.locator(".stage").bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, *spots):
        self.page.mouse.move(*self.spot(*spots[0]))
        self.page.mouse.down()
        for spot in spots[1:]:
            self.page.mouse.move(*self.spot(*spot), steps=3)
        self.page.mouse.up()

    def table(self):
        """The cells of the page's last table, which is drawn on a canvas but also described for screen readers."""
        return self.page.get_by_test_id("stDataFrame").last.locator("td")
