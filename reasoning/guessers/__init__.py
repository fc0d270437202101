"""Guessing from laws, beliefs and experience, where a proof is out of reach.

`guesses` has the interface, and `factory` the guessers by name. The default, `kernel_guesser`,
turns the beliefs into `constraints`, and those into one of the `votes`: states with weights.

- If the states that fit can be counted, `counting` or `diagram_vote` gives the exact vote.
- Otherwise `population` samples them, by `metropolis` on a `circuit`, with the world's own moves
  or with `flips`. The result is a `sample`, which the classifier in `ridge` reweighs.
- `recall` turns `experience` into leanings, which tilt the population.
- `accounts` works out what each belief added to a guess.

The other guessers are in `baselines`, `paper_guesser` and `classifier_guesser`. `estimators` wraps
them all for scikit-learn.
"""
