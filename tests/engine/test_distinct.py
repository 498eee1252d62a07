import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kmeans_engine import count_distinct, distinct_rows


@given(st.integers(1, 3000), st.integers(1, 6), st.integers(1, 40), st.sampled_from("CF"))
def test_distinct_rows_agree_with_numpy(m, d, enough, layout):
    rng = np.random.default_rng([m, d])
    X = np.asarray(rng.choice([-0.0, 0.0, 0.5, 7], (m, d)), order=layout)
    expected = np.sort(np.unique(X, axis=0, return_index=True)[1])
    firsts, which = distinct_rows(X)
    assert firsts == expected.tolist()
    np.testing.assert_array_equal(X[firsts][which], X)
    assert count_distinct(X, enough) == min(enough, len(expected))

    order = rng.permutation(m)[: m // 2 + 1]
    expected = np.sort(np.unique(X[order], axis=0, return_index=True)[1])
    assert distinct_rows(X, enough, order)[0] == expected[:enough].tolist()
