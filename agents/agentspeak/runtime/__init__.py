"""What runs a program: the belief base, the plan library, intentions and the reasoning cycle."""
