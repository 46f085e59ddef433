"""The set-up files agree, imports point one way, and the public names are documented."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter

import pytest
import yaml

import bayeslab
from bayeslab import kernels, labs, live, marking
from tests.reference import ROOT

PACKAGE = ROOT / "lib/bayeslab"
# Each layer, and the outside packages that it is the first to use.
LAYERS = {
    "_saving": set(),
    "_folders": set(),
    "kernels": {"numpy", "scipy"},
    "numerics": set(),
    "theory": {"pandas"},  # only to hand a model the DataFrame that it expects
    "learning": {"sklearn", "threadpoolctl"},
    "data": {"arff", "chardet", "python_calamine"},
    "plots": {"matplotlib", "contourpy", "cycler"},
    "live": {"ipywidgets", "anywidget", "traitlets", "IPython"},
    "lab_parts": set(),
    "marking": set(),
    "explore": set(),
    "workbench": set(),
    "chapters": set(),
}


def imports(layer):
    for path in [*PACKAGE.glob(f"{layer}/**/*.py"), *PACKAGE.glob(f"{layer}.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_upwards(layer):
    reachable = list(LAYERS)[: list(LAYERS).index(layer) + 1]
    outside = sys.stdlib_module_names.union(*(LAYERS[name] for name in reachable))
    for path, module in imports(layer):
        top, _, rest = module.partition(".")
        allowed = rest.split(".")[0] in reachable if top == "bayeslab" else top in outside
        assert allowed, f"{path.relative_to(ROOT)} imports {module}"


def test_there_is_no_import_circle():
    def file_of(module):
        path = PACKAGE.parent / module.replace(".", "/")
        found = [each for each in (path.with_suffix(".py"), path / "__init__.py") if each.exists()]
        return found[0] if found else file_of(module.rpartition(".")[0])

    graph = TopologicalSorter()
    for layer in [*LAYERS, "app"]:
        for path, module in imports(layer):
            if module.startswith("bayeslab"):
                graph.add(path, file_of(module))
    assert len(list(graph.static_order())) > 100  # a circle raises CycleError


def test_a_chapter_uses_no_other_chapter_and_only_the_public_names_of_live():
    public = {f"bayeslab.live.{name}" for name in live.__all__}
    for path, module in imports("chapters"):
        own = f"bayeslab.chapters.{path.relative_to(PACKAGE).parts[1]}."
        assert module.startswith(own) or not module.startswith("bayeslab.chapters"), path
        assert module in public or not module.startswith("bayeslab.live"), path
    assert [module for _, module in imports("app") if ".chapters" in module] == []


def test_each_numbered_notebook_has_a_folder_of_its_name():
    notebooks = {f"ch{path.stem}" for path in ROOT.glob("notebooks/[0-9]*.ipynb")}
    assert {path.name for path in PACKAGE.glob("chapters/ch*")} == notebooks - {"ch00_start_here"}


def test_a_kernel_has_no_class_and_no_check():
    for path in PACKAGE.glob("kernels/*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not any(isinstance(n, ast.ClassDef | ast.Raise | ast.Try) for n in nodes), path
    ours = {module for _, module in imports("kernels") if module.startswith("bayeslab")}
    assert all(module.startswith("bayeslab.kernels.") for module in ours)


def test_the_live_figure_knows_no_statistics():
    ours = {module for _, module in imports("live") if module.startswith("bayeslab")}
    plumbing = ("bayeslab.live", "bayeslab.plots.style", "bayeslab._saving")
    assert {module for module in ours if not module.startswith(plumbing)} == set()


def test_the_library_loads_neither_matplotlib_nor_a_widget():
    script = (
        "import sys; from bayeslab import BayesClassifier, Gaussian, Mixture, as_rule, check; "
        "BayesClassifier([Gaussian(0, 1), Mixture([Gaussian(1, 1)])]).error(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "ipywidgets", "anywidget", "sklearn", "pandas", "scipy.stats"} & set(
        loaded
    )


@pytest.mark.parametrize("file", ["environment.yml", "binder/environment.yml"])
def test_conda_files_match_pyproject(file):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    python, *packages, pip, from_pip = yaml.safe_load((ROOT / file).read_bytes())["dependencies"]
    assert re.fullmatch(r"python=3\.1[1-9]", python)  # repo2docker cannot read a range
    for_tests = ["-e .", *settings["dependency-groups"]["dev"]]
    assert (pip, from_pip["pip"]) == ("pip", ["-e .."] if "binder" in file else for_tests)
    named = {package.replace("matplotlib-base", "matplotlib") for package in packages}
    named.add("sphinx-mathjax-offline>=0.0.2,<0.1")  # conda-forge lacks it, so pip brings it
    assert named == set(settings["project"]["dependencies"])


@pytest.mark.parametrize(
    ("home", "name"),
    [(home, name) for home in (bayeslab, labs, live, marking) for name in home.__all__],
)
def test_every_public_name_has_a_signature_and_an_example_that_runs(home, name):
    thing = getattr(home, name)
    if home is labs and hasattr(thing, "presets"):  # its docstring is made from its controls
        own = list(thing().settings)
        assert list(inspect.signature(thing).parameters)[2:][: len(own)] == own
        assert all(repr(preset) in " ".join(thing.__doc__.split()) for preset in thing.presets)
        return
    names = {n: getattr(each, n) for each in (bayeslab, live, marking) for n in each.__all__}
    example = doctest.DocTestParser().get_doctest(
        inspect.getdoc(thing), names | {"labs": labs}, name, None, 0
    )
    assert example.examples
    assert doctest.DocTestRunner().run(example).failed == 0


def test_every_public_name_is_in_the_reference():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    names = [*bayeslab.__all__, *kernels.__all__, *labs.__all__, *live.__all__, *marking.__all__]
    assert [name for name in names if not re.search(rf"`@?{name}\b", reference)] == []


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page
