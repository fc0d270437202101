"""Messages between agents, how an agent handles them, and its trust in their senders."""
