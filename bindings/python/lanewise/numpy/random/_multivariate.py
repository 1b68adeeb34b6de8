"""The distributions of vectors, which lie along the result's last axis."""

from __future__ import annotations

import warnings

import lanewise as lw
from lanewise import Array

from .._arguments import ArrayLike, Ints, device_among, one_of
from ._counts import binomial
from ._draws import Draws, Sampler
from ._gamma import gamma_shares
from ._parameters import counts, forbid, real_array, require, require_probability, result_shape

# How far the chances of a multinomial may exceed 1, as in NumPy.
_ROUNDING_OF_CHANCES = 1e-12


class Multivariate(Sampler):
    def dirichlet(self, alpha: ArrayLike, size: Ints | None = None) -> Array:
        """Shares that add up to 1, with a density proportional to `prod(x^(alpha - 1))`."""
        shapes = real_array(alpha, None)
        if shapes.ndim != 1:
            raise ValueError(f"alpha must be 1-d, but has the shape {shapes.shape}")
        forbid(shapes < 0, "alpha must not be negative", shapes)

        draws = Draws(self._philox, (*result_shape(size), len(shapes)), shapes.device)
        if not lw.any(shapes != 0):
            return lw.zeros(draws.shape, device=draws.device)
        return gamma_shares(draws, lw.abs(shapes))  # A negative zero is a zero.

    def multinomial(self, n: ArrayLike, pvals: ArrayLike, size: Ints | None = None) -> Array:
        """How often each outcome occurs in `n` trials. The last has the chance that is left."""
        device = device_among((n, pvals))
        trials, chances = counts("n", n, device), real_array(pvals, device)
        if chances.ndim == 0 or chances.shape[-1] == 0:
            raise ValueError(f"pvals must have an outcome, but has the shape {chances.shape}")
        require_probability("pvals", chances)

        others = lw.sum(chances[..., :-1], axis=-1, keepdims=True)
        require(others <= 1 + _ROUNDING_OF_CHANCES, "sum(pvals[:-1]) must be at most 1", others)
        chances = lw.concat([chances[..., :-1], lw.maximum(1 - others, 0.0)], axis=-1)

        draws = Draws(self._philox, result_shape(size, trials, chances[..., 0]), device)
        return _shared_out(draws, lw.broadcast_to(draws.array(trials), draws.shape), chances)

    def _multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Ints | None,
        check_valid: str,
        tolerance: float,
        method: str,
    ) -> Array:
        one_of("method", method, "svd", "eigh", "cholesky")
        one_of("check_valid", check_valid, "warn", "raise", "ignore")

        device = device_among((mean, cov))
        center, covariance = real_array(mean, device), real_array(cov, device)
        if center.ndim != 1 or covariance.shape != center.shape * 2:
            raise ValueError(
                f"mean and cov must have shapes (n,) and (n, n), not {center.shape} and "
                f"{covariance.shape}"
            )

        draws = Draws(self._philox, (*result_shape(size), len(center)), device)
        normals = draws.normal()
        root, is_valid = _square_root(covariance, method, tolerance)
        if check_valid != "ignore" and not is_valid:
            complaint = "cov is not symmetric and positive semidefinite"
            if check_valid == "raise":
                raise ValueError(complaint)
            warnings.warn(complaint, RuntimeWarning, stacklevel=3)
        return center + normals @ root


def _shared_out(draws: Draws, trials: Array, weights: Array) -> Array:
    """Shares the trials out among pairs of outcomes, and then within all pairs at once.

    So k outcomes take log2(k) binomial draws.
    """
    outcomes = weights.shape[-1]
    if outcomes == 1:
        return lw.copy(trials[..., None])
    if outcomes % 2:
        weights = lw.concat([weights, lw.zeros_like(weights[..., :1])], axis=-1)

    pair_weights = weights[..., ::2] + weights[..., 1::2]
    of_pairs = _shared_out(draws, trials, pair_weights)

    chances = lw.where(pair_weights > 0, weights[..., ::2] / pair_weights, 0.0)
    of_firsts = binomial(draws.shaped(*of_pairs.shape), of_pairs, chances)

    shared = lw.empty((*draws.shape, outcomes), dtype=lw.int64, device=trials.device)
    shared[..., ::2] = of_firsts
    shared[..., 1::2] = (of_pairs - of_firsts)[..., : outcomes // 2]
    return shared


def _square_root(covariance: Array, method: str, tolerance: float) -> tuple[Array, bool]:
    """A matrix with `root.T @ root == covariance`, and whether there is one.

    The signs of singular vectors and eigenvectors differ between backends. The symmetric root
    does not depend on them.
    """
    if method == "cholesky":
        root = lw.linalg.cholesky(covariance).T
        return root, bool(lw.all(root == root))  # The read raises for an indefinite matrix.

    if method == "eigh":
        values, vectors = lw.linalg.eigh(covariance)
        is_valid = lw.all(values >= -tolerance)
    else:
        _, values, rows = lw.linalg.svd(covariance)
        vectors = rows.T
        is_valid = lw.allclose((vectors * values) @ rows, covariance, tolerance, tolerance)
    return (vectors * lw.sqrt(lw.abs(values))) @ vectors.T, bool(is_valid)
