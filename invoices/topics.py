"""What this app tells the apps above it. Those about a bill pass its id."""

from tenants.jobs import Topic

# It is new or has changed, and waits in the state `checking`.
bill_needs_checks: Topic[[int]] = Topic()
# A person has changed what it says.
bill_edited: Topic[[int]] = Topic()
bill_noted: Topic[[int]] = Topic()
bill_approved: Topic[[int]] = Topic()
bill_published: Topic[[int]] = Topic()
bill_rejected: Topic[[int]] = Topic()
# A published bill has a new revision, from the workbench or from the ledger.
bill_corrected: Topic[[int]] = Topic()
# A supplier is new, or has taken over another. It passes the supplier's id.
supplier_changed: Topic[[int]] = Topic()
# It passes the id of the question.
question_answered: Topic[[int]] = Topic()
# An import has added rows. It passes the name of the kind.
table_imported: Topic[[str]] = Topic()
# It passes the id of the note.
note_written: Topic[[int]] = Topic()
