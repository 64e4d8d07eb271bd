"""Training and inference beside transformers' own Trainer and pipeline, in one run."""

import argparse
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

import torch
import transformers

from mlcore.corpus.formats import read_utterances
from mlcore.corpus.spans import Span
from mlcore.corpus.tags import spans_to_tags, tag_set
from mlcore.ner.classifier import Classifier
from mlcore.ner.examples import to_examples
from mlcore.ner.hardware import best_device, best_dtype
from mlcore.ner.metrics import overall_f1, score
from mlcore.ner.prediction import as_running_text, predict
from mlcore.ner.served import ServedModel
from mlcore.ner.settings import DISTILBERT, PAPER_BATCH_SIZE, PAPER_EPOCHS, TrainingSettings
from mlcore.ner.training import fine_tune

SINGLES = 300


def timed(work):
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def matrix_multiply_limit(dtype):
    """GFLOP/s at the shape of DistilBERT's widest layer."""
    a, b = torch.randn(2048, 768, dtype=dtype), torch.randn(768, 3072, dtype=dtype)
    return 2 * a.numel() * b.shape[1] / min(timed(lambda: a @ b)[0] for _ in range(20)) / 1e9


def train_with_tagmend(classifier, utterances, epochs):
    examples = to_examples(utterances, classifier.windower, classifier.tags)
    fine_tune(classifier, examples, TrainingSettings(epochs=epochs, batch_size=PAPER_BATCH_SIZE))


def train_with_trainer(classifier, utterances, epochs):
    """The paper's settings, with each batch padded to its longest, and bf16 where it is native."""
    rows = []
    for utterance in utterances:
        tags = spans_to_tags(utterance.bounds(), utterance.spans)
        row = classifier.tokenizer(
            utterance.words(), is_split_into_words=True, truncation=True, max_length=200
        )
        words = row.word_ids()
        labels = [
            -100 if word in (None, previous) else classifier.tags.index(tags[word])
            for previous, word in zip([None, *words], words, strict=False)
        ]
        rows.append(
            {
                "input_ids": row["input_ids"],
                "attention_mask": row["attention_mask"],
                "labels": labels,
            }
        )
    with tempfile.TemporaryDirectory() as scratch:
        arguments = transformers.TrainingArguments(
            scratch,
            num_train_epochs=epochs,
            per_device_train_batch_size=PAPER_BATCH_SIZE,
            learning_rate=1e-4,
            bf16=best_dtype(best_device()) == torch.bfloat16,
            use_cpu=best_device().type == "cpu",
            save_strategy="no",
            disable_tqdm=True,
            report_to=[],
        )
        collator = transformers.DataCollatorForTokenClassification(classifier.tokenizer)
        transformers.Trainer(classifier.model, arguments, collator, rows).train()
    # Scoring uses the working copy, which only Tagmend's own loop keeps in step.
    classifier.working.load_state_dict(classifier.model.state_dict())


def training(options):
    utterances = [as_running_text(u) for u in read_utterances(options.train)]
    utterances, test = utterances[:: options.every], list(read_utterances(options.test))
    tags = tag_set(span.label for u in utterances for span in u.spans)
    dtype = best_dtype(best_device())
    limit = matrix_multiply_limit(dtype)
    print(f"Matrix multiply in {dtype}: {limit:.0f} GFLOP/s")
    for train in (train_with_tagmend, train_with_trainer):
        classifier = Classifier(DISTILBERT, tags, max_tokens=200)
        seconds, _ = timed(lambda t=train, c=classifier: t(c, utterances, options.epochs))
        # Forward and backward take six operations per weight and subword.
        weights = sum(p.numel() for p in classifier.model.base_model.transformer.parameters())
        subwords = len(classifier.windower(u.words() for u in utterances).ids)
        useful = 6 * weights * subwords * options.epochs / seconds / 1e9
        print(
            f"{train.__name__}: {len(utterances) * options.epochs / seconds:.1f} utterances/s, "
            f"{useful / limit:.0%} of the limit, F1 {100 * overall_f1(classifier, test):.2f}"
        )


def inference(options):
    test = list(read_utterances(options.test))
    texts = [utterance.text for utterance in test]
    served = ServedModel(options.model)
    pipeline = transformers.pipeline(
        "token-classification", str(options.model), aggregation_strategy="first"
    )

    def ours(some):
        return [prediction.spans for prediction in predict(served, some)]

    def theirs(some):
        order = sorted(range(len(some)), key=lambda n: len(some[n]))
        found = dict(zip(order, pipeline([some[n] for n in order], batch_size=32), strict=True))
        return [
            tuple(Span(e["start"], e["end"], e["entity_group"]) for e in found[n])
            for n in range(len(some))
        ]

    singles = list(islice(texts, 0, None, max(1, len(texts) // SINGLES)))
    for name, one, many in (("Tagmend", lambda t: ours([t]), ours), ("pipeline", pipeline, theirs)):
        latency = statistics.median(timed(lambda t=text, f=one: f(t))[0] for text in singles)
        seconds, predicted = timed(lambda f=many: f(texts))
        print(
            f"{name}: one utterance {1000 * latency:.2f} ms, a file {len(texts) / seconds:.0f} "
            f"utterances/s, F1 {100 * score(test, predicted)['overall']['f1']:.2f}"
        )
    trained = Classifier(str(options.model), served.tags, max_tokens=200)
    print(f"The trained model, before int8: F1 {100 * overall_f1(trained, test):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(required=True)
    part = parts.add_parser("training")
    part.add_argument("train", type=Path)
    part.add_argument("test", type=Path)
    part.add_argument("--epochs", type=int, default=PAPER_EPOCHS)
    part.add_argument("--every", type=int, default=1, help="train on every nth utterance")
    part.set_defaults(run=training)
    part = parts.add_parser("inference")
    part.add_argument("model", type=Path, help="a folder from `tagmend model PROJECT export`")
    part.add_argument("test", type=Path)
    part.set_defaults(run=inference)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
