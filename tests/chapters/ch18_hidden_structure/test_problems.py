"""Each problem solved from its text, by scipy or scikit-learn."""

import numpy as np
from scipy import stats
from scipy.cluster.vq import kmeans2
from sklearn.decomposition import PCA

from tests.chapters.problems import solves


@solves("18.one_e_step")
def test_one_e_step(text):
    parts = [text.read(f"Component {j} is N(#, #), with weight #") for j in (1, 2)]

    def joint(x):
        return np.array([w * stats.norm.pdf(x, mean, variance**0.5) for mean, variance, w in parts])

    first, second = joint(text.read("takes # minutes"))
    return first + second, 1 / (1 + first / second), lambda x: np.log(np.prod(sum(joint(x))))


@solves("18.one_m_step")
def test_one_m_step(text):
    x, gamma = text.table()[:, 1:].astype(float)
    # Make ten copies of each point, and give whole copies to component 2.
    copies = np.repeat(x, np.round(10 - 10 * gamma).astype(int))
    mean, sd = stats.norm.fit(copies)
    return len(copies) / 40, mean, sd**2


@solves("18.two_means")
def test_two_means(text):
    x, start = text.read("points #, #, #, #, #, #"), text.read("the means # and #")
    final, labels = kmeans2(x, start, 20, minit="matrix")
    return kmeans2(x, start, 1, minit="matrix")[0], final, ((x - final[labels]) ** 2).sum()


@solves("18.first_component")
def test_first_component(text):
    root = np.linalg.cholesky(text.matrix()).T * np.sqrt(2)
    pca = PCA(1).fit(text.read(r"\mu = (#, #)") + np.vstack([root, -root]))
    v = pca.components_[0]
    return (
        pca.explained_variance_ratio_[0],
        v * np.sign(v[0]),
        lambda x: pca.inverse_transform(pca.transform([x]))[0],
    )
