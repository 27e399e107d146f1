"""Pages on loopback for the browser to visit, and connections that allow it to."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from automation.models import Connection
from tests.services import serving

PASSWORD = "tall&green ledger"
MOVING = """<style>td { padding: 4px 30px; border-bottom: 1px solid #ccc }</style><table id=rows>
</table><script>
for (let n = 0; n < 400; n++) rows.insertRow().innerHTML = `<td>PO-${n}<td>Bolts<td>${n * 7}.00`;
const scroll = time => { scrollTo(0, time / 4 % 9000); requestAnimationFrame(scroll) };
scroll(0);
</script>"""


@dataclass
class Site:
    # By path: some HTML, or a function from the request to a status, headers and bytes.
    pages: dict = field(default_factory=dict)
    visits: list = field(default_factory=list)
    url: str = ""

    def respond(self, request, body):
        self.visits.append(path := urlsplit(request.path).path)
        page = self.pages.get(path, "")
        if callable(page):
            return page(request)
        kind = "text/javascript" if path.endswith(".js") else "text/html"
        return 200, {"Content-Type": f"{kind}; charset=utf-8"}, page.encode()


@contextmanager
def a_site(**pages):
    site = Site({f"/{name}": page for name, page in pages.items()})
    with serving(site.respond) as site.url:
        yield site


def a_connection(business, address):
    return Connection.objects.create(
        business=business, kind="odoo", address=address, login="jo", secret=PASSWORD
    )
