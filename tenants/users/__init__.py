"""People who can sign in: a firm's in its schema, and the operator in the public one."""
