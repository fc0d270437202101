"""Guess the pixels of a handwritten digit from 100 remembered images and 20 clues. No laws."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

from mesa_hunch.reasoning import SimilarityClassifier

PIXELS = [f"dark({row},{column})" for row in range(8) for column in range(8)]


def clue(image, rng):
    """A true fact about one pixel or a decoy about another, such as `dark(2,3) | ~dark(5,0)`."""
    true, decoy = rng.choice(64, 2, replace=False)
    facts = [(true, image[true]), (decoy, rng.random() < 0.5)]
    return " | ".join(("" if dark else "~") + PIXELS[pixel] for pixel, dark in sorted(facts))


def accuracies(digits, seed=0):
    """The share of pixels guessed rightly in so many new digits, each with a memory of its own."""
    rng, images, scores = np.random.default_rng(seed), load_digits().data > 7, []
    for _ in range(digits):
        image, *remembered = images[rng.choice(len(images), 101, replace=False)]
        experience = pd.DataFrame(remembered, columns=PIXELS)
        clues = [clue(image, rng) for _ in range(20)]
        guesses = {"commonest value": experience.mean() > 0.5}
        for name, table in (("clues alone", None), ("clues and experience", experience)):
            model = SimilarityClassifier(experience=table, samples=300)
            guesses[name] = model.fit(clues, [True] * len(clues)).predict(PIXELS)
        scores.append({name: np.mean(guess == image) for name, guess in guesses.items()})
    return pd.DataFrame(scores)


if __name__ == "__main__":
    scores = accuracies(300)
    for name, right in scores.items():
        print(f"{name}: {right.mean():.3f} ± {1.96 * right.sem():.3f}")
