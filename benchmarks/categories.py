"""How often a news article gets its right category: built in, and after training."""

from collections.abc import Iterable, Sequence
from random import Random
from statistics import mean

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.harness import Bench, Row, main
from webgather.profiles.categories.subject import subject_of_text
from webgather.profiles.categories.training import FOLDS, example_of, train
from webgather.profiles.knowledge import Knowledge

BUILT_IN_TARGET = 0.85
TRAINED_TARGETS = {"thucnews": 0.95, "bbc": 0.97}
SHUFFLES = 5  # one article is .002 or .003 of these sets, and the choice of folds moves more than that

# The sets' labels as built-in ids, where they differ.
IDS = {
    "体育": "sports", "财经": "finance", "房产": "property", "家居": "home", "教育": "education",
    "科技": "technology", "时尚": "fashion", "时政": "politics", "游戏": "games", "娱乐": "entertainment",
    "sport": "sports", "business": "finance", "tech": "technology",
}  # fmt: skip


def measure(bench: Bench) -> Iterable[Row]:
    knowledge = Knowledge.from_files({})
    for name in TRAINED_TARGETS:
        rows = list(bench.metrics.rows(bench.shared / f"data/categories/{name}.jsonl.gz"))
        right = 0
        for row in rows:
            choice = knowledge.categories.choose(subject_of_text("", row["text"], knowledge.segmenter))
            right += bool(choice and choice.category == IDS.get(row["category"], row["category"]))
        accuracy = right / len(rows)
        yield Row(
            f"categories, built in: {name}",
            f"{accuracy:.3f}",
            "",
            f"{BUILT_IN_TARGET}",
            accuracy >= BUILT_IN_TARGET,
        )
        yield trained(name, rows, knowledge)
        yield other_subjects(name, rows, knowledge)


def trained(name: str, rows: Sequence[dict[str, str]], knowledge: Knowledge) -> Row:
    """Beside scikit-learn on the same folds, which is given our segmentation of Chinese."""
    segmenter = knowledge.segmenter
    texts = [" ".join(segmenter.words(row["text"])) if name == "thucnews" else row["text"] for row in rows]
    pairs = [(example_of(row, knowledge), text) for row, text in zip(rows, texts, strict=True)]
    accuracies = []
    for seed in range(SHUFFLES):
        Random(seed).shuffle(pairs)
        pairs.sort(key=lambda pair: pair[0].category)  # `train` deals its folds from this order
        examples, texts = map(list, zip(*pairs, strict=True))
        labels = [example.category for example in examples]
        peers = [peer_accuracy(texts, labels, sublinear) for sublinear in (False, True)]
        accuracies.append([train(examples).accuracy, *peers])
    ours, stock, tuned = map(mean, zip(*accuracies, strict=True))
    peer = f"scikit-learn {stock:.3f}; {tuned:.3f} with sublinear TF"
    target = TRAINED_TARGETS[name]
    return Row(f"categories, trained: {name}", f"{ours:.3f}", peer, f"{target}", ours >= target)


def other_subjects(name: str, rows: Sequence[dict[str, str]], knowledge: Knowledge) -> Row:
    """A model that was shown half of the categories should leave the other half's articles alone."""
    examples = [example_of(row, knowledge) for row in rows]
    subjects = [subject_of_text("", row["text"], knowledge.segmenter) for row in rows]
    categories = sorted({example.category for example in examples})
    taken = []
    for seed in range(SHUFFLES):
        shown = Random(seed).sample(categories, (len(categories) + 1) // 2)
        model = train(example for example in examples if example.category in shown).model
        taken += [
            model.choose(subject, knowledge.categories.scorer.tally(subject)) is not None
            for subject, example in zip(subjects, examples, strict=True)
            if example.category not in shown
        ]
    return Row(
        f"categories, trained: other subjects taken, {name}", f"{mean(taken):.2f}", "scikit-learn: all"
    )


def peer_accuracy(texts: list[str], labels: list[str], sublinear: bool) -> float:
    peer = make_pipeline(TfidfVectorizer(sublinear_tf=sublinear), LinearSVC(random_state=0))
    folds = PredefinedSplit([place % FOLDS for place in range(len(texts))])
    return float((cross_val_predict(peer, texts, labels, cv=folds) == labels).mean())


if __name__ == "__main__":
    main(measure)
