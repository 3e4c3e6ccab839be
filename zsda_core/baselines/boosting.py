"""Gradient-boosted trees on the pooled sources. scikit-learn grows them, and arrays keep them."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.base import is_classifier
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from zsda_core.baselines.classic import ClassicEstimator
from zsda_core.learned import Array
from zsda_core.predicting import Classifier, Regressor
from zsda_core.validation import check_count

MOST_LEAVES = 31
_MOST_NODES = 2 * MOST_LEAVES - 1
_LEAF = -1
# Rows times trees, which bounds the memory of a prediction.
_PATHS_AT_ONCE = 2**16


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(ClassicEstimator):
    """Each round adds a tree for each output to its score, which begins at ``start_``.

    Node 0 is a tree's root. A node sends a row to its first child if the feature that it tests is
    at most its value, and otherwise to its second. A leaf tests none, and its value is the answer.
    """

    n_trees: int = 50

    _learned: ClassVar = {
        "start": Array("outputs"),
        "tested": Array("rounds outputs nodes", "i"),
        "values": Array("rounds outputs nodes"),
        "children": Array("rounds outputs nodes sides", "i"),
    }

    def _fit(self, X: np.ndarray, y: np.ndarray, codes: np.ndarray) -> None:
        check_count("n_trees", self.n_trees)
        classifies = is_classifier(self)
        trees = HistGradientBoostingClassifier if classifies else HistGradientBoostingRegressor
        model = trees(
            max_iter=self.n_trees, max_leaf_nodes=MOST_LEAVES, early_stopping=False, random_state=0
        ).fit(X, y)
        # scikit-learn offers its trees under these private names only.
        self.start_ = model._baseline_prediction.ravel()
        nodes = np.array(
            [[np.resize(tree.nodes, _MOST_NODES) for tree in each] for each in model._predictors]
        )
        sizes = np.array([[len(tree.nodes) for tree in each] for each in model._predictors])
        is_leaf = (nodes["is_leaf"] > 0) | (np.arange(_MOST_NODES) >= sizes[..., None])
        self.tested_ = np.where(is_leaf, _LEAF, nodes["feature_idx"].astype(np.int32))
        self.values_ = np.where(is_leaf, nodes["value"], nodes["num_threshold"])
        self.children_ = np.stack([nodes["left"], nodes["right"]], axis=-1).astype(np.int8)

    def _expect(self, X: np.ndarray) -> np.ndarray:
        step = max(_PATHS_AT_ONCE // self.tested_[..., 0].size, 1)
        sums = [self._sum_of_leaves(X[first : first + step]) for first in range(0, len(X), step)]
        return self._from_scores(self.start_ + np.concatenate(sums))

    def _sum_of_leaves(self, X: np.ndarray) -> np.ndarray:
        """Every row takes a path down every tree, and all paths advance together."""
        tested, values = self.tested_.ravel(), self.values_.ravel()
        children = self.children_.reshape(-1, 2)
        roots = np.arange(0, len(tested), _MOST_NODES)
        row, root = np.repeat(np.arange(len(X)), len(roots)), np.tile(roots, len(X))
        node, going = root.copy(), np.arange(len(root))
        while len(going := going[tested[node[going]] != _LEAF]):
            here = node[going]
            side = X[row[going], tested[here]] > values[here]
            node[going] = root[going] + children[here, side.astype(int)]
        return np.asarray(values[node].reshape(len(X), *self.tested_.shape[:2]).sum(axis=1))

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self.children_.shape[2:] != (_MOST_NODES, 2):
            raise ValueError("its trees have the wrong size")
        # Children that come after their parent make every path end.
        follows = self.children_ > np.arange(_MOST_NODES)[:, None]
        splits = (follows & (self.children_ < _MOST_NODES)).all(axis=-1)
        splits &= (self.tested_ >= 0) & (self.tested_ < self.n_features_in_)
        if not (splits | (self.tested_ == _LEAF)).all():
            raise ValueError("its trees have a loop, or a branch that leads nowhere")


class BoostingClassifier(Classifier, Boosting):
    pass


class BoostingRegressor(Regressor, Boosting):
    pass
