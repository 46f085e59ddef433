import ipywidgets as widgets
import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import f1_score, precision_score, recall_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.contingency_tables import mcnemar

from bayeslab import labs
from bayeslab._saving import WIDGET_VIEW
from bayeslab.live.channel import LOCK
from bayeslab.live.layers import artists_of
from tests import drawn
from tests.data.test_course_files import FILES, RIGHT
from tests.hand import ask

AWKWARD = "<b>,$x,_a,=1+1\n" + "".join(
    f"{i % 7},{i * i % 11},{i % 5},{['$a$', '_b', '=1+1', '猫'][i % 4]}\n" for i in range(40)
)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bench():
    opened = labs.your_data("iris")
    yield opened
    opened.close()


def upload(bench, content, name="mine.csv"):
    content = content.encode() if isinstance(content, str) else content
    ask(bench._chooser, type="announce", name=name, size=len(content))
    for offset in range(0, len(content), 10_000):
        ask(bench._chooser, [content[offset:][:10_000]], type="piece", offset=offset)


def run(code):
    *statements, last = code.replace("; ", "\n").split("\n")
    names = {}
    exec("\n".join(statements), names)
    return eval(last, names)


@pytest.mark.parametrize("preset", ["Two clouds", "Three classes"])
def test_regions_and_crosses_are_those_of_scikit_learn(preset):
    lab = labs.side_by_side(preset)
    table = np.array(lab.settings["points"])
    X, y = table[:, :2], table[:, 2].astype(int)
    squares = LinearRegression().fit(X, np.eye(3)[y])
    rules = {
        1: LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).predict,
        3: GaussianNB().fit(X, y).predict,
        5: lambda points: squares.predict(points).argmax(axis=1),
        7: make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9)).fit(X, y).predict,
    }
    for index, predict in rules.items():
        ax = drawn.panel(lab, index)
        points = drawn.points_in_view(ax)
        assert np.mean(drawn.region_at(ax, points) == predict(points)) > 0.997, index
        assert np.array_equal(drawn.labelled(ax, "wrong")[""].get_xydata(), X[predict(X) != y])
    lab.close()


def test_the_tiles_are_those_of_naive_bayes_on_quantile_bins():
    y = np.arange(40) % 2
    X = np.random.default_rng(0).uniform(-3, 2, (40, 2)) + y[:, None]
    lab = labs.side_by_side(points=np.c_[X, y].tolist(), bins=4)
    edges = np.quantile(X, [0.25, 0.5, 0.75], axis=0, method="midpoint")
    points = drawn.points_in_view(drawn.panel(lab, 4))
    model = CategoricalNB().fit((X[:, None] > edges).sum(axis=1), y)
    expected = model.predict((points[:, None] > edges).sum(axis=1))
    assert np.array_equal(drawn.region_at(drawn.panel(lab, 4), points), expected)
    lab.close()


def test_a_model_that_cannot_fit_says_so_in_its_panel_until_shrinkage_helps():
    lab = labs.side_by_side("Tiny class")
    (text,) = artists_of(drawn.panel(lab, 2))
    assert "class 'ω₂' is singular" in " ".join(text.get_text().split())
    assert drawn.labelled(drawn.panel(lab, 1), "region")
    lab.set(shrinkage=0.1)
    assert drawn.labelled(drawn.panel(lab, 2), "region")
    lab.close()


def test_every_model_gets_the_island():
    bench = labs.your_data("penguins", features=["flipper_length_mm"])
    before = {name: r.error for name, r in bench.results.items() if name != "priors only"}
    ask(bench._chooser, type="columns", label="species", features=["flipper_length_mm", "island"])
    assert all(bench.results[name].error < error for name, error in before.items())
    bench.close()


@pytest.mark.parametrize(
    "arguments",
    [
        {"data": "challenger", "loss": [[0, 1], [5, 0]], "alpha": 10.0},
        {"data": "penguins", "label": "sex", "features": ["body_mass_g", "island"], "bins": 3},
        {"data": "penguins", "features": ["island"]},
        {"data": "by hand", "points": [(0, 0, 0), (1, 0, 1), (2, 1, 1), (0, 1, 0)]},
    ],
)
def test_the_code_shown_reproduces_the_results(arguments):
    bench = labs.your_data(**arguments)
    assert run(bench._report.shown["code"]).to_csv() == bench._report.shown["csv"]
    reopened = run(bench.lab.code())
    assert repr(reopened) == repr(bench)
    for opened in (bench, reopened):
        opened.close()


def test_the_line_of_python_keeps_the_answer_hidden():
    bench = labs.your_data("by hand", bins=3, hide_answer=True)
    assert bench.lab.code().endswith("labs.your_data('by hand', bins=3, hide_answer=True)")
    bench.close()


@pytest.mark.parametrize(("preset", "count"), [("Two clouds", 2), ("Three classes", 3)])
def test_the_key_names_only_the_classes_in_use(preset, count):
    key = artists_of(labs.side_by_side(preset)._figure.figure.axes[-1])
    names = [artist.get_text() for artist in key if hasattr(artist, "get_text")]
    assert names == [*["ω₁", "ω₂", "ω₃"][:count], "misclassified"]


def test_awkward_names_stay_text(bench):
    name = "it's mine.csv"
    upload(bench, AWKWARD, name)
    assert (bench.data.label, bench.data.features) == ("=1+1", ["<b>", "$x", "_a"])
    key = [
        a.get_text()
        for a in artists_of(bench.lab._figure.figure.axes[-1])
        if hasattr(a, "get_text")
    ]
    assert key == ["$a$", "=1+1", "_b", "ω₄", "misclassified"]
    assert "ω₄ is 猫" in repr(bench)
    assert bench.lab.picture("svg")
    assert repr(run(bench.code())) == repr(bench.results)


def test_a_failed_upload_or_choice_leaves_the_data_in_place(bench):
    figure, shown = bench.lab, bench._chooser.shown
    upload(bench, "a,b,c\n1,2,x\n1,2\n3,4,y\n5,6,x\n")
    assert "mine.csv was not loaded. Row 3" in bench._chooser.message
    ask(bench._chooser, type="announce", name="huge.csv", size=10**9)
    assert "limit is 50 MB" in bench._chooser.message
    ask(bench._chooser, type="columns", label="sepal_length", features=["species"])
    assert "35 different values" in bench._chooser.message
    assert (bench.lab, bench._chooser.shown, len(bench.data.y)) == (figure, shown, 150)


def test_an_upload_reports_a_stray_word_and_finds_a_label(bench):
    rows = [f"{'ab'[i % 2]},{'oops' if i == 3 else i % 5},{i / 7}\n" for i in range(30)]
    upload(bench, "kind,u,v\n" + "".join(rows))
    assert (bench.data.label, bench.data.features) == ("kind", ["v"])
    assert "'oops' in row 5" in bench._chooser.message


def test_large_data_are_thinned_in_the_figure_and_cross_validated_on_request(bench):
    X = np.random.default_rng(0).normal(size=(20_000, 4)).round(2)
    y = np.where(np.arange(20_000) < 12, 9, np.arange(20_000) % 4)
    upload(bench, "a,b,c,d,y\n" + "".join(",".join(map(str, r)) + "\n" for r in np.c_[X, y]))
    assert "a sample of the 20,000 rows" in repr(bench)
    assert drawn.labelled(drawn.panel(bench.lab, 2), "region")  # QDA has enough of the rare class
    assert bench._report.shown["waiting"]
    with LOCK:
        ask(bench._report, type="run")
        _, stopped = bench._job
        assert bench._report.shown["running"]
        ask(bench._report, type="stop")
    stopped.join()
    assert bench._report.shown["waiting"]
    assert not bench._report.shown["rows"]
    with LOCK:
        ask(bench._report, type="run")
        _, running = bench._job
    running.join()
    assert np.sum(bench._report.shown["rows"][0]["confusion"]) == 20_000


def test_the_table_follows_the_loss_and_the_sliders(bench):
    ask(bench._report, type="loss", truth=2, decision=1, value=50)
    assert bench._report.shown["rows"][0]["confusion"][2] == [0, 0, 50]
    bench.lab.set(shrinkage=0.5)
    assert bench._report.shown["outdated"]
    ask(bench.lab, rested=True)
    assert "50.0, 0.0]], shrinkage=0.5)" in bench._report.shown["code"]


def test_points_placed_by_hand_may_be_too_few_and_outlive_a_change_of_data(bench):
    ask(bench._chooser, type="source", name="by hand")
    for points in ([], [(1, 1, 2)]):
        bench.lab.set(points=points)
        ask(bench.lab, rested=True)
        assert "two classes" in bench._report.shown["title"]
    for name in ("wine", "by hand"):
        ask(bench._chooser, type="source", name=name)
    assert bench.lab.settings["points"] == ((1, 1, 2),)


def test_it_saves_as_a_picture_and_closes_all_its_widgets():
    before = set(widgets.widget._instances)
    bench = labs.your_data("challenger")
    bundle, metadata = bench._repr_mimebundle_()
    assert bundle[WIDGET_VIEW]["model_id"] == bench.model_id
    assert bundle["image/png"]
    assert metadata["bayeslab"]
    ask(bench._chooser, type="source", name="iris")
    bench.close()
    assert set(widgets.widget._instances) <= before


def test_a_hidden_answer_stays_hidden_when_the_features_change():
    bench = labs.your_data("iris", hide_answer=True)
    ask(bench._chooser, type="columns", label="species", features=["sepal_width", "petal_width"])
    ask(bench.lab, rested=True)
    assert (repr(bench), bench._report.shown["rows"]) == ("Lab: Your data", [])
    ask(bench.lab, set={"hide_answer": False})
    ask(bench.lab, rested=True)
    assert len(bench._report.shown["rows"]) == 9
    bench.close()


def test_an_interrupted_cross_validation_leaves_its_table_marked(bench, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("bayeslab.workbench.workbench.compare", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ask(bench._chooser, type="source", name="wine")
    assert bench._report.shown["outdated"]
    monkeypatch.undo()
    ask(bench._report, type="run")
    assert (bench._report.shown["outdated"], len(bench.data.y)) == (False, 178)


@pytest.mark.slow
@pytest.mark.parametrize("name", RIGHT)
def test_the_files_that_courses_pass_round_by_upload(bench, name):
    upload(bench, (FILES / name).read_bytes(), name)
    assert (len(bench.data.y), bench.data.label, bench.data.features) == RIGHT[name]
    assert f"The label is {bench.data.label!r}: " in bench._chooser.shown["notes"][1]


def test_an_upload_with_one_class_is_refused_and_none_overwrites_another(bench, tmp_path):
    first = "x,y\n1,a\n2,a\n3,b\n4,b\n"
    upload(bench, first)
    upload(bench, "x,kind,y\n1,u,a\n2,u,a\n3,v,a\n4,v,a\n")
    assert "only one class" in bench._chooser.message
    assert bench.data.y.tolist() == list("aabb")
    upload(bench, first + "5,b\n", "../mine.csv")
    assert (tmp_path / "uploads/mine.csv").read_text() == first
    assert len(list(tmp_path.glob("uploads/*"))) == 2


def test_gaps_are_filled_on_request_and_the_pipeline_shown_decides_as_the_table(bench):
    rng, y = np.random.default_rng(0), np.arange(90) % 2
    cells = (rng.normal(size=(90, 3)) + y[:, None]).round(2).astype(str)
    cells[np.arange(80), np.arange(80) % 3] = ""
    rows = np.c_[cells, rng.choice(["C", "Q", "S", ""], 90), y]
    upload(bench, "a,b,c,port,y\n" + "\n".join(map(",".join, rows)))
    assert len(bench.data.y) == 10
    assert "Gaps cost 89%" in bench._chooser.shown["doubts"][-1]
    ask(bench._chooser, type="columns", label="y", features=[*"abc", "port"], fill=True)
    assert len(bench.data.y) == 90
    assert np.array_equal(run(bench.code() + "\ndecisions"), bench.results["logistic"].decisions)


def test_a_column_that_gives_the_class_away_is_pointed_out(bench):
    assert bench._chooser.shown["doubts"] == []
    upload(bench, "x,dose,y\n" + "".join(f"{i % 7},{i % 2 + i / 99},{i % 2}\n" for i in range(30)))
    (doubt,) = bench._chooser.shown["doubts"]
    assert doubt.startswith("'dose' alone")


def test_the_paired_test_and_the_measures_are_those_of_other_libraries():
    bench = labs.your_data("wdbc", features=["mean_area", "mean_texture"])
    rows, y = {row["name"]: row for row in bench._report.shown["rows"]}, bench.data.y
    best = next(name for name, row in rows.items() if row["cells"][-1] == "the best")
    ours, theirs = (bench.results[name].decisions for name in ("LDA", best))
    table = np.histogram2d(ours == y, theirs == y, bins=2)[0]
    assert rows["LDA"]["cells"][-1].endswith(f"{mcnemar(table).pvalue:.3f}")
    for word, score in [("recall", recall_score), ("precision", precision_score), ("F₁", f1_score)]:
        share = score(y, ours, pos_label=np.unique(y)[1])
        assert f"{word} {100 * share:.1f}" in rows["LDA"]["measures"][1]
    bench.close()
