"""A month of the wholesaler's payments, with an exception of most causes."""

import datetime as dt

from django.core.files.base import ContentFile

from investigations.models import StatementAccount
from investigations.payments import bank_accounts
from investigations.statements.bank import BANK
from investigations.statements.supplier import SUPPLIER_STATEMENT, UNPAID
from invoices.imports.verbs import run, upload
from invoices.models import Bill
from invoices.notes import write_note
from invoices.samples import Samples
from invoices.tables.kinds import Kind
from tenants.models import Member, Role

# Each row starts with how many days ago it was.
_BILLS = """\
44,Wicken Haulage Ltd,WH-20417,1284.00
37,Wicken Haulage Ltd,WH-20466,946.80
30,Wicken Haulage Ltd,WH-20502,1102.20
16,Wicken Haulage Ltd,WH-20571,873.60
41,Soham Pallet Company,SP8812,2400.00
33,Littleport Labels Ltd,LL-1190,318.24
28,Ely Cold Stores Ltd,ECS/5521,1875.00
35,Burwell Forklift Hire,BF-3307,540.00
21,Burwell Forklift Hire,CN-0412,-90.00
26,Vandermeer Kaas BV,2026-0738,3216.45
31,Chatteris Cartons Ltd,CC-7745,1460.40
24,Mildenhall Pest Control,MPC-2209,186.37
5,Stretham Signs,SS-0931,712.80"""
_BANK = """\
24,FPO WICKEN HAULAGE WH-20417 WH-20466,-2230.80
23,DD LITTLEPORT LABEL LL-1190,-318.24
22,BGC CUSTOMER RECEIPTS,8420.15
21,FPO ELY COLD STORES ECS/5521,-1837.50
20,FPO SOHAM PALLET CO SP8812,-1200.00
19,FPO STRETHAM SIGNS,-712.80
18,FPO LITTLEPORT LABELS LL-1190,-318.24
15,FPO BURWELL FORKLIFT H,-450.00
14,INTL PMT VANDERMEER KAAS 2026-0738,-3231.45
12,FPO CHATTERIS CARTONS CC-7745,-1177.20
11,ONLINE PAYMENT 884120,-186.37
9,FPO WICKEN HAULAGE WH-20533,-655.20
7,MONTHLY ACCOUNT FEE,-8.50
6,BACS STAFF SALARIES,-14260.00
3,CARD 4417 SUMUP *J DOBSON,-64.00"""
_STATEMENT = """\
44,Wicken Haulage Ltd,WH-20417,Invoice,1284.00
37,Wicken Haulage Ltd,WH-20466,Invoice,946.80
30,Wicken Haulage Ltd,WH-20502,Invoice,1120.20
23,Wicken Haulage Ltd,WH-20533,Invoice,655.20
22,Wicken Haulage Ltd,,Payment,-2230.80
10,Wicken Haulage Ltd,WH-20610,Invoice,402.00"""


def a_month_of_payments(samples: Samples) -> None:
    _import(samples, UNPAID, _BILLS)
    if owner := Member.objects.filter(role=Role.OWNER).first():
        bill = Bill.objects.get(business=samples.wholesaler, number="CC-7745")
        write_note(on=bill, text="Two pallets came water damaged. Hold back 283.20.", by=owner)
    _import(samples, BANK, _BANK)
    bank = bank_accounts(samples.wholesaler).first()
    StatementAccount.objects.filter(business=samples.wholesaler).update(account=bank)
    _import(samples, SUPPLIER_STATEMENT, _STATEMENT)


def _import(samples: Samples, kind: Kind, rows: str) -> None:
    parts = (row.partition(",") for row in rows.splitlines())
    dated = [f"{samples.today - dt.timedelta(int(days))},{rest}" for days, _, rest in parts]
    text = "\n".join([",".join(kind.template), *dated])
    file = ContentFile(text.encode(), f"{kind.name}.csv")
    run(upload(business=samples.wholesaler, kind=kind, file=file, by=None).pk)
