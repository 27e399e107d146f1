"""What finding and seeing cost, and how often sight errs: `python -m benchmarks.browser_sight`."""

import random
import time
from statistics import median

import click

from automation.browser.perception.checking import seen
from automation.browser.perception.finding import find
from tests.automation.browser.altering.forms import open_small, target_for
from tests.browsing import launched

FONTS = ("sans-serif", "serif", "monospace")
THEMES = ("color: #222; background: #fff", "color: #ddd; background: #222")


def made_up(dice):
    def amount():
        return f"{dice.uniform(-1, 9) * 10 ** dice.randint(0, 4):,.2f}"

    def day():
        return f"{dice.randint(1, 28):02}/{dice.randint(1, 12):02}/20{dice.randint(10, 39)}"

    return {
        "#number": f"{dice.choice(('INV-', 'SI', 'B/'))}{dice.randint(100, 10**8)}",
        "#date": day(),
        "#due_date": day(),
        "#tax": amount(),
        "[name=quantity]": str(dice.randint(1, 120)),
        "[name=unit_price]": amount(),
    }


def with_a_wrong_digit(text, dice):
    at = dice.choice([at for at, each in enumerate(text) if each.isdigit()])
    return text[:at] + dice.choice("0123456789".replace(text[at], "")) + text[at + 1 :]


def timed(times, call, *arguments):
    began, spent = time.perf_counter(), time.process_time()
    result = call(*arguments)
    times.append((time.perf_counter() - began, time.process_time() - spent))
    return result


@click.command()
@click.option("--forms", default=40, show_default=True)
def main(forms):
    dice, right, wrong, finding, seeing = random.Random(0), [], [], [], []
    with launched() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        things = open_small(page, dice, extras=(0, 0, 0))
        for _ in range(forms):
            font = f"{dice.randint(12, 16)}px {dice.choice(FONTS)}"
            page.add_style_tag(content=f"input {{ font: {font}; {dice.choice(THEMES)} }}")
            values = [(page.query_selector(css), text) for css, text in made_up(dice).items()]
            for handle, text in values:
                handle.evaluate("(node, text) => { node.value = text }", text)
            timed(finding, find, page, target_for(dice.choice(things), things))
            right += timed(seeing, seen, page, values)
            wrong += seen(page, [(node, with_a_wrong_digit(text, dice)) for node, text in values])
    for name, sightings in (("Right values", right), ("Values with one wrong digit", wrong)):
        print(f"{name}: {sum(each.agrees for each in sightings)} of {len(sightings)} pass")
    for each in right:
        if not each.agrees:
            print(f"  {each.wanted} was read as {each.read}")
    for name, times in (("Finding an element", finding), ("Seeing six values", seeing)):
        wall, own = (1000 * median(each) for each in zip(*times, strict=True))
        print(f"{name}: {wall:.0f} ms, of which {own:.0f} ms is Python's processor time")


if __name__ == "__main__":
    main()
