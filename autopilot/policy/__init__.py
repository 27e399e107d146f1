"""What the owner allows: the firm's policy, each business's overrides, and their history."""
