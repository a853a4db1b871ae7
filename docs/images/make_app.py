"""Photograph the app: app.png for the README, and the icons that a phone shows on its home screen.

python docs/images/make_app.py
"""

import base64
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from zdice import load_rules
from zdice.app.site import WEB, site_files

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "tests"))

from phone import PHONE, QUIET, Phone, chromium_path, serving  # noqa: E402

ICON_SIZES = (192, 512)
FRAME = "width: 360px; border: 6px solid #2b2f2b; border-radius: 26px"


def advice_on_a_roll(phone):
    phone.set_up(["Ann", "Bo", "Cy"])
    phone.roll("green brain, green brain, yellow brain")
    phone.roll("red shotgun, yellow brain, red shotgun")
    phone.pick("stop")
    phone.total(5)
    phone.total(2)
    phone.roll("green brain, yellow brain, red shotgun")
    phone.roll("green feet, green feet, yellow brain")
    phone.best()


def every_expansion(phone):
    phone.set_up(ticks=["The Hunk", "Santa", "School Bus"])
    phone.roll("hunk double brain, green brain, red feet")
    phone.roll("red brain, hottie shotgun, bus 2 brains")
    phone.best()


def a_review(phone):
    advice_on_a_roll(phone)
    phone.pick("stop")
    for total in (0, 6):
        phone.total(total)
    phone.roll("green brain, yellow shotgun, red shotgun")
    phone.roll("green brain, green feet, yellow shotgun")
    for total in (4, 1):
        phone.total(total)
    phone.roll("green brain, green brain, yellow brain")
    phone.roll("green brain, red brain, yellow brain")
    phone.pick("stop")
    for total in (0, 2):
        phone.total(total)
    phone.page.click("text=Review the game")
    phone.page.wait_for_selector(".graph")


def make_icons(phone):
    """The brain die from the home screen, with the margin that a phone may crop."""
    phone.open("home")
    phone.page.evaluate(
        """() => {
            const die = document.querySelector(".logo .die");
            document.body.replaceChildren(die);
            document.body.style.cssText = "display: grid; place-items: center; height: 100vh";
            die.style.cssText = "--size: 62vw; rotate: -8deg";
        }"""
    )
    for size in ICON_SIZES:
        phone.page.set_viewport_size({"width": size, "height": size})
        phone.page.screenshot(path=WEB / "pictures" / f"icon-{size}.png", scale="css")


def main():
    files = site_files(load_rules(), lambda rules: {})  # no picture shows the cards
    with serving(files) as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_path(), args=QUIET)

        def new_phone(scheme):
            return Phone(browser.new_page(viewport=PHONE, color_scheme=scheme, device_scale_factor=2), address)

        make_icons(new_phone("dark"))
        pictures = []
        for scene, scheme in ((advice_on_a_roll, "light"), (every_expansion, "dark"), (a_review, "light")):
            scene(phone := new_phone(scheme))
            encoded = base64.b64encode(phone.page.screenshot(animations="disabled")).decode()
            pictures.append(f'<img style="{FRAME}" src="data:image/png;base64,{encoded}">')
        page = browser.new_page(device_scale_factor=1.5)
        page.set_content(f'<div style="display: inline-flex; gap: 24px">{"".join(pictures)}</div>')
        page.locator("div").screenshot(path=HERE / "app.png", omit_background=True)


if __name__ == "__main__":
    main()
