"""Where each syntax keeps the terms of EN 16931, as XPath without namespaces.

Where a term has several paths, the first that gives a value wins.
"""

from collections.abc import Mapping

Syntax = Mapping[str, tuple[str, ...]]

_SELLER = "AccountingSupplierParty/Party"
_BUYER = "AccountingCustomerParty/Party"

UBL: Syntax = {
    "type": ("InvoiceTypeCode", "CreditNoteTypeCode"),
    "is_test": (),
    "earlier": ("BillingReference/InvoiceDocumentReference/ID",),
    "withheld": ("WithholdingTaxTotal/TaxAmount",),
    "number": ("ID",),
    "date": ("IssueDate",),
    "due_date": ("DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"),
    "po_number": ("OrderReference/ID",),
    "currency": ("DocumentCurrencyCode", "LegalMonetaryTotal/PayableAmount/@currencyID"),
    "supplier": (
        f"{_SELLER}/PartyLegalEntity/RegistrationName",
        f"{_SELLER}/PartyName/Name",
        "SellerSupplierParty/Party/PartyName/Name",
    ),
    "supplier_tax_number": (
        f"{_SELLER}/PartyTaxScheme[TaxScheme/ID='VAT']/CompanyID",
        f"{_SELLER}/PartyTaxScheme/CompanyID",
    ),
    "supplier_country": (f"{_SELLER}/PostalAddress/Country/IdentificationCode",),
    "addressee": (f"{_BUYER}/PartyLegalEntity/RegistrationName", f"{_BUYER}/PartyName/Name"),
    "accounts": ("PaymentMeans/PayeeFinancialAccount",),
    "account.number": ("ID",),
    "account.bank_code": ("FinancialInstitutionBranch/ID",),
    "net": ("LegalMonetaryTotal/TaxExclusiveAmount",),
    "tax": ("TaxTotal/TaxAmount[@currencyID=$currency]", "TaxTotal/TaxAmount"),
    "total": ("LegalMonetaryTotal/TaxInclusiveAmount",),
    "payable": ("LegalMonetaryTotal/PayableAmount",),
    "paid": ("LegalMonetaryTotal/PrepaidAmount",),
    "lines": ("InvoiceLine | CreditNoteLine",),
    "line.description": ("Item/Name", "Item/Description", "Note"),
    "line.net": ("LineExtensionAmount",),
    "line.quantity": ("InvoicedQuantity | CreditedQuantity",),
    "line.unit": ("InvoicedQuantity/@unitCode | CreditedQuantity/@unitCode",),
    "line.price": ("Price/PriceAmount",),
    "line.price_per": ("Price/BaseQuantity",),
    "line.rate": ("Item/ClassifiedTaxCategory/Percent", "TaxTotal/TaxSubtotal/TaxCategory/Percent"),
    "line.sku": ("Item/SellersItemIdentification/ID", "Item/BuyersItemIdentification/ID"),
    "line.po_number": ("OrderLineReference/OrderReference/ID",),
    "charges": ("AllowanceCharge",),
    "charge.is_charge": ("ChargeIndicator",),
    "charge.description": ("AllowanceChargeReason",),
    "charge.net": ("Amount",),
    "charge.rate": ("TaxCategory/Percent",),
    "bands": ("TaxTotal[TaxAmount/@currencyID=$currency]/TaxSubtotal",),
    "band.category": ("TaxCategory/ID",),
    "band.rate": ("TaxCategory/Percent", "Percent"),
    "band.net": ("TaxableAmount",),
    "band.tax": ("TaxAmount",),
}

_AGREEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeAgreement"
_SETTLEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeSettlement"
_SUMS = f"{_SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation"
_MEANS = f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans"
_PRICE = "SpecifiedLineTradeAgreement/NetPriceProductTradePrice"
_LINE_TOTAL = "SpecifiedLineTradeSettlement/*/LineTotalAmount"

CII: Syntax = {
    "type": ("ExchangedDocument/TypeCode",),
    "is_test": ("*/TestIndicator/Indicator",),
    "number": ("ExchangedDocument/ID",),
    "date": ("ExchangedDocument/IssueDateTime/*",),
    "due_date": (f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/DueDateDateTime/*",),
    "po_number": (f"{_AGREEMENT}/BuyerOrderReferencedDocument/*[self::IssuerAssignedID|self::ID]",),
    "currency": (f"{_SETTLEMENT}/InvoiceCurrencyCode",),
    "earlier": (f"{_SETTLEMENT}/InvoiceReferencedDocument/IssuerAssignedID",),
    "withheld": (),
    "supplier": (f"{_AGREEMENT}/SellerTradeParty/Name",),
    "supplier_tax_number": (
        f"{_AGREEMENT}/SellerTradeParty/SpecifiedTaxRegistration/ID[@schemeID='VA']",
        f"{_AGREEMENT}/SellerTradeParty/SpecifiedTaxRegistration/ID",
    ),
    "supplier_country": (f"{_AGREEMENT}/SellerTradeParty/PostalTradeAddress/CountryID",),
    "addressee": (f"{_AGREEMENT}/BuyerTradeParty/Name",),
    "accounts": (
        f"{_MEANS}/PayeePartyCreditorFinancialAccount[IBANID]",
        f"{_MEANS}/PayeePartyCreditorFinancialAccount[not(IBANID)]",
    ),
    "account.number": ("IBANID", "ProprietaryID"),
    "account.bank_code": ("../PayeeSpecifiedCreditorFinancialInstitution/*[not(self::Name)]",),
    "net": (f"{_SUMS}/TaxBasisTotalAmount",),
    "tax": (f"{_SUMS}/TaxTotalAmount[@currencyID=$currency]", f"{_SUMS}/TaxTotalAmount"),
    "total": (f"{_SUMS}/GrandTotalAmount[@currencyID=$currency]", f"{_SUMS}/GrandTotalAmount"),
    "payable": (f"{_SUMS}/DuePayableAmount",),
    "paid": (f"{_SUMS}/TotalPrepaidAmount",),
    # A group only sums up its details, and a line for information is not charged.
    "lines": (
        f"SupplyChainTradeTransaction/IncludedSupplyChainTradeLineItem[{_LINE_TOTAL}]"
        "[not(AssociatedDocumentLineDocument/LineStatusReasonCode[.='GROUP' or .='INFORMATION'])]",
    ),
    "line.description": ("SpecifiedTradeProduct/Name", "SpecifiedTradeProduct/Description"),
    "line.net": (_LINE_TOTAL,),
    "line.quantity": ("SpecifiedLineTradeDelivery/BilledQuantity",),
    "line.unit": ("SpecifiedLineTradeDelivery/BilledQuantity/@unitCode",),
    "line.price": (f"{_PRICE}/ChargeAmount",),
    "line.price_per": (f"{_PRICE}/BasisQuantity",),
    "line.rate": ("SpecifiedLineTradeSettlement/ApplicableTradeTax/RateApplicablePercent",),
    "line.sku": ("SpecifiedTradeProduct/SellerAssignedID", "SpecifiedTradeProduct/BuyerAssignedID"),
    "line.po_number": (
        "SpecifiedLineTradeAgreement/BuyerOrderReferencedDocument/IssuerAssignedID",
    ),
    "charges": (
        f"{_SETTLEMENT}/*[self::SpecifiedTradeAllowanceCharge|self::SpecifiedLogisticsServiceCharge]",
    ),
    "charge.is_charge": ("ChargeIndicator/*", "ChargeIndicator"),
    "charge.description": ("Reason", "Description"),
    "charge.net": ("ActualAmount", "AppliedAmount"),
    "charge.rate": ("*/RateApplicablePercent",),
    "bands": (f"{_SETTLEMENT}/ApplicableTradeTax",),
    "band.category": ("CategoryCode",),
    "band.rate": ("RateApplicablePercent",),
    "band.net": ("BasisAmount",),
    "band.tax": ("CalculatedAmount",),
}

SYNTAXES = {
    "Invoice": UBL,
    "SelfBilledInvoice": UBL,
    "CreditNote": UBL,
    "SelfBilledCreditNote": UBL,
    "CrossIndustryInvoice": CII,
    "CrossIndustryDocument": CII,
}

# UBL's documents that are not bills.
OTHER_DOCUMENTS = {
    "DespatchAdvice": "delivery note",
    "Order": "order",
    "OrderChange": "order",
    "OrderResponse": "order",
    "Quotation": "quote",
    "ReceiptAdvice": "delivery note",
    "Reminder": "reminder",
    "RemittanceAdvice": "remittance advice",
    "Statement": "statement",
}

# ZUGFeRD 1 is CII under earlier names.
ZUGFERD_1_NAMES = {
    "HeaderExchangedDocument": "ExchangedDocument",
    "SpecifiedSupplyChainTradeTransaction": "SupplyChainTradeTransaction",
    "ApplicableSupplyChainTradeAgreement": "ApplicableHeaderTradeAgreement",
    "ApplicableSupplyChainTradeSettlement": "ApplicableHeaderTradeSettlement",
    "SpecifiedTradeSettlementMonetarySummation": "SpecifiedTradeSettlementHeaderMonetarySummation",
    "SpecifiedSupplyChainTradeAgreement": "SpecifiedLineTradeAgreement",
    "SpecifiedSupplyChainTradeDelivery": "SpecifiedLineTradeDelivery",
    "SpecifiedSupplyChainTradeSettlement": "SpecifiedLineTradeSettlement",
    "ApplicablePercent": "RateApplicablePercent",
}

# From UNTDID 1001.
CREDIT_TYPES = {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "532"}
PLAIN_TYPES = {
    "80", "82", "84", "326", "331", "380", "382", "383", "386", "387", "388", "393", "394", "395",
    "575", "623", "780", "875", "876", "877",
}  # fmt: skip
SELF_BILLED_TYPES = {"261", "389", "471", "473", "500", "501", "502", "527"}
CORRECTED_TYPE = "384"
OTHER_TYPES = {
    "220": "order", "230": "order", "231": "order", "270": "delivery note", "351": "delivery note",
    "310": "quote", "325": "pro forma", "481": "remittance advice", "493": "statement",
}  # fmt: skip

# The commonest units of UN/ECE Recommendation 20, as people write them.
UNITS = {
    "C62": "each", "EA": "each", "H87": "each", "NAR": "each", "XPP": "each",
    "DAY": "day", "HUR": "hour", "MIN": "minute", "MON": "month",
    "GRM": "g", "KGM": "kg", "TNE": "t", "LTR": "l", "KWH": "kWh",
    "KMT": "km", "MTR": "m", "MTK": "m2", "MTQ": "m3",
    "SET": "set", "XBX": "box", "XCT": "carton", "XPK": "pack", "XPX": "pallet",
}  # fmt: skip
