"""Finding bills by any of their words."""

import re

from django.contrib.postgres.search import SearchQuery
from django.db import connection

from invoices.models.bills import BillQuerySet

MOST_TERMS = 12

# Both sides split on anything but letters and digits, so that INV-501 is found by "inv 501".
# Pages are cut short because a tsvector holds 1 MB at most.
INDEX = """
INSERT INTO autopilot_billtext (business_id, bill_id, words)
SELECT bill.business_id, bill.id, strip(to_tsvector('simple', regexp_replace(left(concat_ws(' ',
    bill.supplier_name, supplier.name, bill.number, bill.number_key, bill.po_number, bill.total,
    bill.net, document.name,
    (SELECT string_agg(text, ' ') FROM invoices_note
        WHERE subject_type = 'invoices.bill' AND subject_id = bill.id),
    (SELECT string_agg(concat_ws(' ', description, sku), ' ') FROM invoices_billline
        WHERE bill_id = bill.id),
    (SELECT string_agg(jsonb_path_query_array(words, '$[*][0]')::text, ' ')
        FROM invoices_documentpage
        WHERE document_id = bill.document_id AND bill.as_read->'pages' @> to_jsonb(number))
), 300000), '[^[:alnum:]]+', ' ', 'g')))
FROM invoices_bill AS bill
LEFT JOIN invoices_supplier AS supplier ON supplier.id = bill.supplier_id
LEFT JOIN invoices_document AS document ON document.id = bill.document_id
WHERE bill.id = ANY(%s)
ON CONFLICT (bill_id) DO UPDATE SET words = EXCLUDED.words
"""


def index(bill_ids: list[int]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(INDEX, [bill_ids])


def matching(bills: BillQuerySet, text: str) -> BillQuerySet:
    """Bills that have every one of these words. The last may be only begun."""
    terms = re.findall(r"[^\W_]{1,100}", re.sub(r"(?<=\d),(?=\d{3})", "", text))[:MOST_TERMS]
    if not terms:
        return bills
    query = SearchQuery(" & ".join(terms) + ":*", config="simple", search_type="raw")
    return bills.filter(text__words=query)
