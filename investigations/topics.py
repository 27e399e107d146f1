from tenants.jobs import Topic

# A person has done something after which lines may match, or need another look.
needs_a_pass: Topic[[int]] = Topic()
