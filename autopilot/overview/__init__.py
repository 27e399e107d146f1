"""The pages that look across apps: dashboard, suppliers, month end and the auditor's pack."""
