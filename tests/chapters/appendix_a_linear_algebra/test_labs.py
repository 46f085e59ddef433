"""A quadratic form, against the eigenvalues a ± b of a matrix with a on its diagonal."""

import pytest

from bayeslab import labs


@pytest.mark.parametrize(
    ("preset", "eigenvalues", "determinant", "shape"),
    [
        ("Bowl", "0.50, 1.50", "0.75", "positive definite"),
        ("Trough", "0.00, 2.00", "0.00", "singular"),
        ("Saddle", "−0.50, 2.50", "−1.25", "indefinite"),
    ],
)
def test_the_eigenvalues_name_the_shape(preset, eigenvalues, determinant, shape):
    lab = labs.quadratic_form(preset)
    assert lab.numbers["eigenvalues λ"] == eigenvalues
    assert lab.numbers["their directions (°)"] == "135.0, 45.0"
    assert lab.numbers["determinant"] == determinant
    assert shape in repr(lab)
    lab.close()


def test_along_an_eigenvector_the_form_is_its_eigenvalue():
    lab = labs.quadratic_form("Eigenvector")
    assert lab.numbers["xᵀAx"] == "1.50"
    lab.close()


@pytest.mark.parametrize("size", [0, 1, -2])
def test_a_multiple_of_the_identity_has_every_direction(size):
    lab = labs.quadratic_form(a=size, b=0, c=size)
    assert lab.numbers["their directions (°)"] == "any"
    lab.close()
