"""The same acts through the API and through the pages."""

import re

from bs4 import BeautifulSoup

from benchmarks.speed.stack import Stack, form_in
from tests.browsing import Client


class ByApi(Client):
    title = "API"

    def __init__(self, stack: Stack, slug: str) -> None:
        super().__init__(stack, slug)
        self.web, self.pages = stack.web, f"/b/{slug}"

    def upload(self, data: bytes) -> None:
        self.api.post(f"{self.base}/documents/", files={"file": data}).raise_for_status()

    def import_table(self, kind: str, data: bytes) -> None:
        self.api.post(f"{self.base}/imports/{kind}/", files={"file": data}).raise_for_status()

    def open(self, pk: int) -> None:
        self.shown = self.api.get(f"{self.base}/bills/{pk}/").raise_for_status().json()

    def code(self, pk: int) -> None:
        coding = {
            "account": self.id_of("accounts", "5010"),
            "tax_code": self.id_of("tax-codes", "ZERO"),
        }
        lines = [line | coding for line in self.shown["lines"]]
        self.api.patch(f"{self.base}/bills/{pk}/", json={"lines": lines}).raise_for_status()

    def approve(self, pk: int) -> None:
        verdict = {"verdict": "approve"}
        self.api.post(f"{self.base}/bills/{pk}/verdict/", json=verdict).raise_for_status()

    def export(self) -> None:
        number = self.api.post(f"{self.base}/exports/").raise_for_status().json()["number"]
        self.api.get(f"{self.base}/exports/{number}/xlsx/").raise_for_status()

    def export_whole(self) -> None:
        self.api.post(f"{self.base}/export/", timeout=600).raise_for_status()

    def erase(self) -> None:
        name = {"name": self.slug.title()}
        self.api.post(f"{self.base}/erase/", json=name, timeout=600).raise_for_status()


class ByPages(ByApi):
    title = "pages"

    def upload(self, data: bytes) -> None:
        self.web.post(f"{self.pages}/documents/upload/", files={"file": data}).raise_for_status()

    def import_table(self, kind: str, data: bytes) -> None:
        preview = self.web.post(f"{self.pages}/imports/{kind}/upload/", files={"file": data})
        address, fields = form_in(preview.text, "form[action*=confirm]")
        self.web.post(address, data=fields).raise_for_status()

    def open(self, pk: int) -> None:
        self.shown = self.web.get(f"{self.pages}/bills/{pk}/").raise_for_status().text

    def code(self, pk: int) -> None:
        address, fields = form_in(self.shown, "#fields")
        rows = BeautifulSoup(self.shown, "lxml").select("[data-lines] [data-line]")
        for at, row in enumerate(rows):
            cells = {each["data-name"]: each["value"] for each in row("input")}
            cells |= {"account_id": "5010", "tax_code_id": "Zero-rated"}
            fields |= {f"lines-{at}-{name}": text for name, text in cells.items()}
        saved = self.web.post(address, data=fields | {"lines-TOTAL_FORMS": len(rows)})
        assert saved.history, "The form came back with errors"

    def approve(self, pk: int) -> None:
        address, fields = form_in(self.shown, "#verdict")
        self.web.post(address, data=fields | {"verdict": "approve"}).raise_for_status()

    def export(self) -> None:
        register = self.web.post(f"{self.pages}/exports/").raise_for_status().text
        self.web.get(re.search(r'"(/b/[^"]+/xlsx/)', register)[1]).raise_for_status()

    def export_whole(self) -> None:
        self.web.post(f"{self.pages}/export/").raise_for_status()

    def erase(self) -> None:
        erased = self.web.post(f"{self.pages}/erase/", data={"name": self.slug.title()})
        assert erased.history, "The form came back with errors"
