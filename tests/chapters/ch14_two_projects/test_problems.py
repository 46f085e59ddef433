"""Each problem solved from its text, with scikit-learn or with one row for each message."""

import re

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from sklearn.naive_bayes import MultinomialNB

from tests.chapters.problems import numbers, solves


@solves("14.bag_of_words")
def test_bag_of_words(text):
    words, counts = text.table()[0, 1:], text.table()[1:, 1:].astype(int)
    sizes = text.read("on # good messages and # spams")
    model = MultinomialNB(alpha=1, class_prior=sizes / sizes.sum()).fit(counts, [0, 1])
    message = re.search(r'message "(.*?)"', text)[1].split()

    theta = np.exp(model.feature_log_prob_)

    def log_odds(x):  # one word at a time, since a call of the model for each trial is slow
        good, spam = sizes * theta.repeat(x, axis=1).prod(axis=1)
        return np.log(spam / good)

    p_spam = model.predict_proba([[message.count(word) for word in words]])[0, 1]
    return theta[1], p_spam, log_odds


@solves("14.tuned_threshold")
def test_tuned_threshold(text):
    values, good, spam = text.table()[:, 1:].astype(int)
    odds = np.r_[values.repeat(good), values.repeat(spam)]
    is_spam = np.arange(len(odds)) >= good.sum()
    cost = text.read("good message costs #")
    assert len(odds) == text.read("to # held-out")

    def costs(blocked):
        return np.where(is_spam, ~blocked, cost * blocked)

    p = stats.logistic.cdf(odds)
    by_formula = costs(cost * (1 - p) < p)
    tuned = min((costs(odds > t) for t in np.arange(-9.5, 30)), key=np.mean)
    return by_formula.mean(), tuned.mean(), stats.sem(by_formula - tuned)


@solves("14.rare_spam")
def test_rare_spam(text):
    confusion = text.table()[1:, 1:].astype(float)
    loss = np.array([[0, text.read("costs her #")], [1, 0]])
    trained, share = text.read("which # % was spam") / 100, text.read("Only # %") / 100
    assert np.isclose(confusion[1].sum() / confusion.sum(), trained)

    def risk(s, decisions=confusion):
        mailbox = decisions * ([1 - s, s] / decisions.sum(axis=1))[:, None]
        return (mailbox * loss).sum()

    def posterior(ratio, prior):
        return ratio * prior / (ratio * prior + 1 - prior)

    even = brentq(lambda s: risk(s) - risk(s, np.array([[1, 0], [1, 0]])), 0, 1)
    predicted = text.read("probability of spam of #")
    ratio = brentq(lambda ratio: posterior(ratio, trained) - predicted, 0, 1e4)
    return risk(share), even, posterior(ratio, share)


@solves("14.doubtful_digits")
def test_doubtful_digits(text):
    rows, c = text.table()[1:], text.read("an image costs #")
    sizes, mistakes = rows[:, 1:].astype(int).T
    sure = np.repeat([numbers(band)[-1] - 0.01 for band in rows[:, 0]], sizes)
    wrong = np.concatenate([np.arange(n) < k for n, k in zip(sizes, mistakes, strict=True)])
    accepted = 1 - sure < c
    assert len(sure) == text.read("tested on #")
    risk = np.where(accepted, wrong, c).mean()
    assert risk < wrong.mean()  # as the working says

    deviation, target = wrong[accepted].std(), text.read("error to be #")
    needed = brentq(lambda n: deviation / np.sqrt(n * accepted.mean()) - target, 1, 1e6)
    return risk, stats.sem(wrong[accepted].astype(float), ddof=0), needed
