import numpy as np

from bayeslab import labs
from bayeslab.marking.checking import find


def training_error(model, X, y, K):
    return np.mean(model.fit(X, y).predict(X) != y)


def test_a_leak_is_named_and_flatters_in_the_lab():
    assert "training error" in find("10.build").verdict(training_error)
    lab = labs.your_classifier("10.build", training_error)
    numbers = lab.numbers
    lab.close()
    assert float(numbers["estimate in %, yours"]) < float(numbers["estimate in %, library"])
