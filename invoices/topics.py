"""What this app tells the apps above it. Each passes the id of a bill."""

from tenants.jobs import Topic

# It is new or has changed, and waits in the state `checking`.
bill_needs_checks: Topic[[int]] = Topic()
# A person has changed what it says.
bill_edited: Topic[[int]] = Topic()
bill_published: Topic[[int]] = Topic()
bill_rejected: Topic[[int]] = Topic()
