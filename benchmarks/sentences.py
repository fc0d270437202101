"""Our M5P beside Weka's, and the pairs scored in a second beside spaCy's stock parser alone.

python benchmarks/sentences.py [--data ../shared/data/sts2012] [--weka /usr/share/java/weka.jar]
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from sklearn.datasets import make_friedman1, make_friedman2, make_friedman3

from mesa_hunch.reasoning.sentences import (
    M5PRegressor,
    SentenceModel,
    read_scored_sets,
    sentence_similarities,
    text_available,
)

SYNTHETIC = {
    "Friedman 1": (make_friedman1, 1.0),
    "Friedman 2": (make_friedman2, 125.0),
    "Friedman 3": (make_friedman3, 0.1),
}
TRAINING_ROWS, TEST_ROWS, SEEDS = 1000, 2000, 5


def write_arff(path, X, y):
    names = [*(f"x{column}" for column in range(X.shape[1])), "y"]
    header = "\n".join(["@relation r", *(f"@attribute {name} numeric" for name in names), "@data"])
    np.savetxt(path, np.c_[X, y], delimiter=",", header=header, comments="")
    return path


def weka_error(jar, train, test, folder):
    files = [
        "-t",
        write_arff(folder / "a.arff", *train),
        "-T",
        write_arff(folder / "b.arff", *test),
    ]
    command = ["java", "-cp", jar, "weka.classifiers.trees.M5P", "-o", *files]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"Root mean squared error\s+(\S+)", report)[-1])


def compare_trees(jar, folder):
    if not (jar.is_file() and shutil.which("java")):
        print("Weka is not installed (Debian's package is weka), so M5P is not compared.")
        return
    print(f"M5P: test RMSE on {TRAINING_ROWS} training rows, mean of {SEEDS} seeds")
    for name, (make, noise) in SYNTHETIC.items():
        errors = []
        for seed in range(SEEDS):
            X, y = make(TRAINING_ROWS + TEST_ROWS, noise=noise, random_state=seed)
            train = X[:TRAINING_ROWS], y[:TRAINING_ROWS]
            test = X[TRAINING_ROWS:], y[TRAINING_ROWS:]
            misses = M5PRegressor().fit(*train).predict(test[0]) - test[1]
            errors.append((np.sqrt(np.mean(misses**2)), weka_error(jar, train, test, folder)))
        ours, weka = np.mean(errors, axis=0)
        print(f"  {name}: ours {ours:.4g}, Weka {weka:.4g}, ratio {ours / weka:.3f}")


def pairs_a_second(method, pairs, model_file):
    """Timed once the parser and WordNet have loaded, with every cache of words still empty."""
    if method == "stock parser":
        import en_core_web_sm

        parser = en_core_web_sm.load()

        def score(pairs):
            return parser.pipe(dict.fromkeys(text for pair in pairs for text in pair))
    else:
        score = (
            SentenceModel.load(model_file).score if method == "trained" else sentence_similarities
        )
    list(score([("A cat sleeps.", "A dog barks.")]))
    start = time.process_time()
    list(score(pairs))
    return len(pairs) / (time.process_time() - start)


def compare_speed(data, folder):
    if not (text_available() and data.is_dir()):
        print("Without the text extra and STS 2012 (--data), speed is not measured.")
        return
    SentenceModel.train(read_scored_sets(data / "train")).save(folder / "model.json")
    sets = read_scored_sets(data / "test-gold")
    sets = {name: [pair[:2] for pair in pairs] for name, pairs in sets.items()}
    everything = [pair for pairs in sets.values() for pair in pairs]
    print("Pairs a second of CPU, each in a new process")
    for name, pairs in {"all test sets": everything, "MSRpar": sets["MSRpar"]}.items():
        rates = {}
        for method in ("stock parser", "untrained", "trained"):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                job = process.submit(pairs_a_second, method, pairs, folder / "model.json")
                rates[method] = job.result()
            ratio = rates[method] / rates["stock parser"]
            print(f"  {name}, {method}: {rates[method]:.0f}, ratio {ratio:.2f}")


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, default=Path("../shared/data/sts2012"))
    options.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"))
    chosen = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare_trees(chosen.weka, Path(folder))
        compare_speed(chosen.data, Path(folder))


if __name__ == "__main__":
    main()
