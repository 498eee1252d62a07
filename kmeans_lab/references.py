"""The works that the notebooks cite: as `[Lloyd (1982)](#lloyd-1982)`, or just in words."""

import re
from collections.abc import Iterator

from kmeans_lab.locale import N_, _

# In Markdown and in alphabetical order. The two Chinese sources have titles in both languages.
WORKS = {
    "published-report": N_(
        "Anonymous (undated). Optimisation methods II: an experiment on k-means clustering (in "
        "Chinese). The published report."
    ),
    "arthur-2007": (
        "Arthur, D. and Vassilvitskii, S. (2007). k-means++: the advantages of careful seeding. "
        "*Proceedings of the 18th ACM-SIAM Symposium on Discrete Algorithms*."
    ),
    "celeux-1992": (
        "Celeux, G. and Govaert, G. (1992). A classification EM algorithm for clustering and "
        "two stochastic versions. *Computational Statistics & Data Analysis*, 14(3), 315–332."
    ),
    "dalal-2005": (
        "Dalal, N. and Triggs, B. (2005). Histograms of oriented gradients for human detection. "
        "*IEEE Conference on Computer Vision and Pattern Recognition*, 886–893."
    ),
    "dempster-1977": (
        "Dempster, A. P., Laird, N. M. and Rubin, D. B. (1977). Maximum likelihood from "
        "incomplete data via the EM algorithm. *Journal of the Royal Statistical Society, "
        "Series B*, 39(1), 1–38."
    ),
    "elkan-2003": (
        "Elkan, C. (2003). Using the triangle inequality to accelerate k-means. *International "
        "Conference on Machine Learning*."
    ),
    "fritzke-2020": ("Fritzke, B. (2020). The breathing k-means algorithm. arXiv:2006.15666."),
    "gonzalez-1985": (
        "Gonzalez, T. F. (1985). Clustering to minimize the maximum intercluster distance. "
        "*Theoretical Computer Science*, 38, 293–306."
    ),
    "hoyer-2004": (
        "Hoyer, P. O. (2004). Non-negative matrix factorization with sparseness constraints. "
        "*Journal of Machine Learning Research*, 5, 1457–1469."
    ),
    "hubert-1985": (
        "Hubert, L. and Arabie, P. (1985). Comparing partitions. *Journal of Classification*, "
        "2, 193–218."
    ),
    "jing-hao": N_(
        "Jing, Y. and Hao, J. (undated). A k-means clustering algorithm based on expectation "
        "maximisation (in Chinese). School of Information, Liaoning University."
    ),
    "lecun-1998": (
        "LeCun, Y., Bottou, L., Bengio, Y. and Haffner, P. (1998). Gradient-based learning "
        "applied to document recognition. *Proceedings of the IEEE*, 86(11), 2278–2324."
    ),
    "lloyd-1982": (
        "Lloyd, S. P. (1982). Least squares quantization in PCM. *IEEE Transactions on "
        "Information Theory*, 28(2), 129–137."
    ),
    "macqueen-1967": (
        "MacQueen, J. (1967). Some methods for classification and analysis of multivariate "
        "observations. *Fifth Berkeley Symposium on Mathematical Statistics and Probability*, "
        "1, 281–297."
    ),
    "ng-2002": (
        "Ng, A. Y., Jordan, M. I. and Weiss, Y. (2002). On spectral clustering: analysis and an "
        "algorithm. *Advances in Neural Information Processing Systems*, 14, 849–856."
    ),
    "rousseeuw-1987": (
        "Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and "
        "validation of cluster analysis. *Journal of Computational and Applied Mathematics*, "
        "20, 53–65."
    ),
    "steinbach-2000": (
        "Steinbach, M., Karypis, G. and Kumar, V. (2000). A comparison of document clustering "
        "techniques. *KDD Workshop on Text Mining*."
    ),
    "telgarsky-2010": (
        "Telgarsky, M. and Vattani, A. (2010). Hartigan's method: k-means clustering without "
        "Voronoi. *Proceedings of AISTATS*, PMLR 9, 820–827."
    ),
    "tibshirani-2001": (
        "Tibshirani, R., Walther, G. and Hastie, T. (2001). Estimating the number of clusters "
        "in a data set via the gap statistic. *Journal of the Royal Statistical Society, Series "
        "B*, 63(2), 411–423."
    ),
    "villar-corrales-2020": (
        "Villar-Corrales, A. and Morgenshtern, V. I. (2020). Scattering transform based image "
        "clustering using projection onto orthogonal complement. arXiv:2011.11586."
    ),
}


def entry(work: str) -> str:
    """A work's entry, with an anchor for the links to it."""
    return f'<a id="{work}"></a>{_(WORKS[work])}'


def bibliography() -> list[str]:
    return [entry(work) for work in WORKS]


def citations(text: str) -> Iterator[tuple[str, int, int]]:
    """The id, start and end of each citation in plain words: a first surname, and soon its year."""
    for match in _CITATION.finditer(text):
        yield _CITED[(match.lastindex or 0) - 1], *match.span()


def _pattern(work: str) -> str:
    surname, _dash, year = work.rpartition("-")
    name = re.escape(WORKS[work][: len(surname)])
    if not year.isdigit():
        return rf"({name}\W*\w{{1,3}}\W*{year.title()})"
    between = r"[^\d()（）;；。]{0,40}?"
    return rf"({name}(?![A-Za-z]){between}(?:[(（]{year}[)）]|[(（]?{year}(?!\d)))"


_CITED = [work for work in WORKS if work != "published-report"]
_CITATION = re.compile(f"(?<![A-Za-z])(?:{'|'.join(map(_pattern, _CITED))})")
