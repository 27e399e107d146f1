"""Has a real model draft hypotheses for a few synthetic exceptions, through the whole product.

llama-server --offline --model SmolLM2-360M-Instruct.gguf --port 8080
python -m benchmarks.payments_model http://127.0.0.1:8080/v1 [CASES]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmarks.payment_cases import a_world
from benchmarks.payments import exceptions, load_bills, send_lines, slowly
from tests.installation import Installation

IN_THE_FIRM = """
from tenants.firms.current import each_firm
from tenants.language_model import spent_this_month
from tenants.models import ModelEndpoint
for _ in each_firm():
    {}
"""


def main() -> None:
    url, cases = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 6
    world = a_world(11, exceptions=cases, matchable=0)
    truth = {" ".join(each.text.split()): world.key[each.id].kind for each in world.lines}
    allowed = {
        "LEDGERLANE_ALLOWED_NETWORKS": urlsplit(url).hostname,
        "LEDGERLANE_MODEL_TIMEOUT": "600",
    }
    with TemporaryDirectory() as folder, Installation(Path(folder), **allowed) as installation:

        def in_the_firm(code: str) -> str:
            return installation.run(
                "manage", "shell", "--no-imports", "-c", IN_THE_FIRM.format(code)
            )

        installation.start()
        prices = "input_price=1, output_price=4"
        in_the_firm(f"ModelEndpoint.objects.create(url={url!r}, model='local', {prices})")
        load_bills(installation, world)
        send_lines(installation, world)
        slowly(lambda: exceptions(installation))
        for at in range(len(exceptions(installation))):
            slowly(lambda at=at: exceptions(installation)[at]["outcome"])
            each = exceptions(installation)[at]
            print(
                f"{truth[each['description']]}: {each['outcome']}, {each['cause']}, "
                f"{len(each['hypotheses'])} kept, {each['drafts_deleted']} deleted"
            )
        print("Cost at 1 and 4 a million tokens:", in_the_firm("print(spent_this_month())"))


if __name__ == "__main__":
    main()
