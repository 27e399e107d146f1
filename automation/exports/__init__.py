"""The purchase register as files: for Xero's and QuickBooks' importers, and as a workbook."""
