"""Wrong answers that need advice of their own."""

from bayeslab import LogisticRegression, load_dataset
from bayeslab.marking.checking import find


def test_standardising_each_half_by_itself_is_not_blamed_on_rounding():
    tumours = load_dataset("wdbc")
    training, validation = ((X - X.mean(0)) / X.std(0) for X in (tumours.X[::2], tumours.X[1::2]))
    models = [
        LogisticRegression(alpha, penalize_intercept=True).fit(training, tumours.y[::2])
        for alpha in (0.01, 1, 100)
    ]
    losses = [model.log_loss(validation, tumours.y[1::2]) for model in models]
    assert "own scale" in find("8.data").verdict((*losses, 1))
