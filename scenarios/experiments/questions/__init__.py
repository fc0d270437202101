"""The comparison on the questions: every reasoner and guesser answers from the same beliefs."""
