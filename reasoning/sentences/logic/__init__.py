"""Logic forms of sentences, and the prover that derives one from another."""
