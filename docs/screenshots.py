"""Makes the README's pictures from the sample businesses: `make screenshots`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browsing import launched
from tests.installation import Installation

FOLDER = Path(__file__).parent / "pictures"


def main() -> None:
    with TemporaryDirectory() as home, Installation(Path(home)) as demo, launched() as browser:
        demo.start("--demo")
        demo.wait_for_bills()
        page = browser.new_page(base_url=demo.url, viewport={"width": 1440, "height": 860})
        page.goto(demo.printed_link)
        page.screenshot(path=FOLDER / "queue.png")
        page.goto("/?finding=price_variance")
        page.locator(".row-link").first.click()
        page.get_by_label("Total", exact=True).focus()
        page.wait_for_load_state("networkidle")
        page.screenshot(path=FOLDER / "bill.png")


if __name__ == "__main__":
    main()
