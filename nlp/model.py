"""Linear heads over string features, and their files.

A task is `NAME.npz` (plain arrays, no pickle) beside `NAME.json` (the format version and the held-out figures).
"""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import claimcheck.models
from claimcheck.errors import ClaimcheckError
from claimcheck.nlp.phrasebook import Phrasebook

# Raise it whenever the layout or the meaning of a feature changes: older weights would score nonsense.
FORMAT = 2
_ENGLISH_ONLY = 1  # the format from before other languages, whose English features still mean the same
SHIPPED = Path(claimcheck.models.__file__).parent
_USUAL_FEATURES = 60

Floats = NDArray[np.float32]
Features = Iterable[str] | dict[str, float]  # names that are present, or names with a value
_BUCKET_SHIFT = 46  # 262,144 buckets, for a vocabulary of some tens of thousands


def damping(counts: Floats) -> Floats:
    """The value of each feature in damped rows with so many known features."""
    return np.sqrt(_USUAL_FEATURES / np.maximum(counts, 1))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


def _hashes(names: Collection[str]) -> NDArray[np.int64]:
    """Python hashes a string's bytes, which are the same for "NO" and "低". Their lengths tell such names apart."""
    return np.fromiter(map(hash, names), np.int64, len(names)) ^ np.fromiter(map(len, names), np.int64, len(names))


@dataclass(frozen=True, kw_only=True, eq=False)
class Head:
    """Chooses one of `labels`. `weights` has a row for each name in `vocabulary` and a column for each label."""

    labels: tuple[str, ...]
    vocabulary: Mapping[str, int]
    weights: Floats
    bias: Floats
    damped: bool = False  # a long row gets no more say than a short one

    def probabilities(self, rows: Sequence[Features]) -> Floats:
        """One row of probabilities for each set of features. Unknown and repeated features count for nothing."""
        if not rows:
            return np.empty((0, len(self.labels)), dtype=np.float32)
        names: list[str] = []
        starts, valued = [], []
        for row in rows:
            starts.append(len(names))
            if isinstance(row, dict):
                valued.append((len(names), row))
            # The empty name keeps every row from being empty, which reduceat cannot sum.
            names += (row if isinstance(row, dict) else dict.fromkeys(row)) or [""]
        terms = self._terms(names)
        if valued:
            values = [1.0] * len(names)
            for start, row in valued:
                values[start : start + len(row)] = row.values()
            terms *= np.fromiter(values, np.float32, len(names))[:, None]
        sums = np.add.reduceat(terms, starts)
        scores = sums[:, :-1] * damping(sums[:, -1:]) if self.damped else sums
        return softmax(scores + self.bias)

    def predict(self, rows: Sequence[Features]) -> list[tuple[str, float]]:
        """The likeliest label of each row, with its probability."""
        shares = self.probabilities(rows)
        best = zip(shares.argmax(axis=1).tolist(), shares.max(axis=1).tolist(), strict=True)
        return [(self.labels[column], share) for column, share in best]

    def _terms(self, names: Collection[str]) -> Floats:
        """The weights of each name, or zeros. A step or two along a table beats the cache misses of a dict."""
        keys, weights, firsts = self._by_hash
        hashes = _hashes(names)
        places = firsts.take(hashes >> _BUCKET_SHIFT)
        while np.count_nonzero(behind := (found := keys.take(places)) < hashes):
            places += behind
        places[found != hashes] = -1
        return weights.take(places, axis=0)

    @cached_property
    def _by_hash(self) -> tuple[NDArray[np.int64], Floats, NDArray[np.int32]]:
        """Names' hashes in order with an end stop, their weights, and where each bucket of hashes starts.

        A damped head has a last column of ones, whose sum counts the known features.
        """
        keys = _hashes(self.vocabulary)
        order = keys.argsort()
        keys = np.append(keys[order], np.iinfo(np.int64).max)
        weights = self.weights.take(np.fromiter(self.vocabulary.values(), np.intp)[order], axis=0)
        weights = np.pad(weights, ((0, 0), (0, int(self.damped))), constant_values=1)
        half = 1 << (63 - _BUCKET_SHIFT)
        firsts = keys.searchsorted(np.arange(-half, half) << _BUCKET_SHIFT).astype(np.int32)
        return keys, np.pad(weights, ((0, 1), (0, 0))), np.roll(firsts, half)  # negative buckets count from the end


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Weights:
    """The heads of one task, what was measured when they were trained, and the words that a user taught them."""

    heads: Mapping[str, Head]
    figures: Mapping[str, float]
    jargon: frozenset[str] = frozenset()
    english_only: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    """Compared by identity: `load_model` returns the same object until a file changes."""

    tasks: Mapping[str, Weights]
    phrasebook: Phrasebook | None = None

    def head(self, task: str, name: str = "act") -> Head:
        if task not in self.tasks or name not in self.tasks[task].heads:
            raise ClaimcheckError(f"the model has no '{name}' head for {task}: run `claimcheck train`")
        return self.tasks[task].heads[name]

    def is_english_only(self, task: str) -> bool:
        """Whether a user trained these weights with a release that read no other language."""
        return task in self.tasks and self.tasks[task].english_only

    def current(self, task: str) -> "Model":
        """This model with the shipped weights for `task`, for text that its own English-only weights cannot read."""
        return Model({**self.tasks, task: load_model().tasks[task]})


def load_model(folder: str | os.PathLike[str] | None = None) -> Model:
    """The shipped model, with each task that `folder` holds in place of the shipped one."""
    paths = {path.stem: path for path in _weight_files(SHIPPED)}
    if folder is not None:
        paths |= {path.stem: path for path in _weight_files(Path(folder))}
    return _load(tuple((path, path.stat().st_mtime_ns) for path in paths.values()))


def save_task(folder: Path, task: str, weights: Weights) -> None:
    """Each file is replaced whole and the arrays come last, so a hook that runs meanwhile reads a sound model."""
    arrays: dict[str, NDArray[np.generic]] = {}
    for name, head in weights.heads.items():
        arrays[f"{name}.labels"] = _pack(head.labels)
        arrays[f"{name}.features"] = _pack(sorted(head.vocabulary, key=head.vocabulary.__getitem__))
        arrays[f"{name}.weights"] = head.weights.astype(np.float16)
        arrays[f"{name}.bias"] = head.bias
        if head.damped:
            arrays[f"{name}.damped"] = np.array(True)
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    about = {
        "format": _ENGLISH_ONLY if weights.english_only else FORMAT,
        "figures": dict(weights.figures),
        "jargon": sorted(weights.jargon),
    }
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _replace(folder / f"{task}.json", f"{json.dumps(about, indent=2)}\n".encode())
        _replace(folder / f"{task}.npz", packed.getvalue())
    except OSError as error:
        raise ClaimcheckError(f"cannot write the model to {folder}: {error.strerror}") from error


def remove_tasks(folder: Path) -> bool:
    """Delete the weights in `folder`, and say whether there were any."""
    paths = _weight_files(folder)
    for path in paths:
        path.unlink()
        path.with_suffix(".json").unlink(missing_ok=True)
    return bool(paths)


def _weight_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.npz"))


@lru_cache(maxsize=4)
def _load(files: tuple[tuple[Path, int], ...]) -> Model:
    return Model({path.stem: _read_task(path) for path, _modified in files})


def _read_task(path: Path) -> Weights:
    cure = "run `claimcheck train` to rebuild it, or `claimcheck train --reset` to use the shipped model"
    try:
        about = json.loads(path.with_suffix(".json").read_bytes())
        if about["format"] not in (FORMAT, _ENGLISH_ONLY):
            raise ClaimcheckError(f"{path} has model format {about['format']}, not {FORMAT}: {cure}")
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as arrays:
            heads = {name: _read_head(arrays, name) for name in {key.partition(".")[0] for key in arrays}}
        jargon, english_only = frozenset(about.get("jargon", ())), about["format"] == _ENGLISH_ONLY
        return Weights(heads=heads, figures=about["figures"], jargon=jargon, english_only=english_only)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ClaimcheckError(f"{path} is damaged ({type(error).__name__}): {cure}") from error


def _read_head(arrays: Mapping[str, NDArray[np.generic]], name: str) -> Head:
    labels, features = _unpack(arrays[f"{name}.labels"]), _unpack(arrays[f"{name}.features"])
    return Head(
        labels=tuple(labels),
        vocabulary={feature: row for row, feature in enumerate(features)},
        weights=arrays[f"{name}.weights"].astype(np.float32).reshape(len(features), len(labels)),
        bias=arrays[f"{name}.bias"].astype(np.float32).reshape(len(labels)),
        damped=f"{name}.damped" in arrays,
    )


def _pack(names: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(list(names)).encode(), dtype=np.uint8)


def _unpack(array: NDArray[np.generic]) -> list[str]:
    names: list[str] = json.loads(array.tobytes())
    return names


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    partial.write_bytes(content)
    partial.replace(path)
