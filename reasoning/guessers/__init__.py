"""Guessing from laws, beliefs and experience, where a proof is out of reach.

`guesser` has the base class, and `factory` the guessers by name. The default, `kernel_guesser`,
answers from one of the `distributions`, which are states with weights. It takes the best that its
effort allows:

- `first_guess` takes none: the classifier in `ridge` weighs the states `at_hand`, which are drawn
  from the laws or come from `experience`.
- `counting` and `diagram_counting` are exact, if the states that fit the `constraints` allow it.
- Otherwise `population` moves its `walkers` to fit, by `metropolis` on a `circuit`, with the
  world's own moves or with `flips`. `leanings` pull them towards experience. The result is a
  `sample`, which the classifier reweighs.

`accounts` works out each belief's share of a guess, and `sampling` draws whole states. The other
guessers are in `baselines`, `paper_guesser` and `classifier_guesser`. `estimators` wraps them all
for scikit-learn.
"""
