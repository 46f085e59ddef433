"""The one parser behind every box."""

from pathlib import Path

import pytest

from bayeslab import live

READ = "(given) => { try { return parseNumber(...given) } catch (e) { return e.message } }"


@pytest.fixture(scope="module")
def read(browser):
    page = browser.new_page()
    page.add_script_tag(path=Path(live.__file__).with_name("typed.js"))
    yield lambda text, **limits: page.evaluate(READ, [text, limits])
    page.context.close()


def test_numbers_as_people_type_them(read):
    meant = {
        **{"1/2": 0.5, " 1 / 4 ": 0.25, "½": 0.5, "−¾": -0.75, "90%": 0.9, "0,7 %": 0.007},
        **{"2,5": 2.5, "0,999": 0.999, ".5": 0.5, "5.": 5, "+3": 3, "−2.5": -2.5, "1.500": 1.5},
        **{"10,000": 1e4, "10 000": 1e4, "1,234.5": 1234.5, "1.234,5": 1234.5, "1'000": 1e3},
        **{"1.000.000": 1e6, "1\u202f234,5": 1234.5, "1E3": 1e3, "2,5e−2": 0.025},
        **{"7.6 × 10⁻³": 0.0076, "10^3": 1e3, "10⁴": 1e4},
    }
    assert {text: read(text) for text in meant} == meant
    assert read("1,500", whole=True) == 1500


def test_anything_else_is_refused_with_its_reason(read):
    nonsense = [
        "",
        "abc",
        "1/0",
        "1/2/3",
        "1 1/2",
        "1½",
        "2²",
        "1,2,3",
        "1..2",
        "0x10",
        "1e999",
        "--1",
    ]
    assert [text for text in nonsense if "not a number" not in str(read(text))] == []
    assert "could be 1.500 or 1500" in read("1,500")
    assert "outside the range, 0 to 100" in read("-5", min=0, max=100)
    assert "not a whole number" in read("2.5", whole=True)


def test_a_refused_box_stays_marked_while_its_neighbours_are_typed_in(browser):
    page = browser.new_page()
    for script in ("dom.js", "typed.js"):
        page.add_script_tag(path=Path(live.__file__).with_name(script))
    page.evaluate(
        """() => {
            const refusal = add(document.body, "p");
            for (const name of "abc") numberBox(document.body, name, refusal, () => {}).show(1, {});
        }"""
    )
    for name, typed in zip("abc", ["0", "one", "2,5"], strict=True):
        page.get_by_label(name).fill(typed)
        page.keyboard.press("Tab")
    assert page.locator("[aria-invalid=true]").get_attribute("aria-label") == "b"
    assert "“one” is not a number" in page.inner_text("p")
    page.get_by_label("b").fill("1")
    page.keyboard.press("Enter")
    assert (page.locator("[aria-invalid=true]").count(), page.inner_text("p")) == (0, "")
    page.context.close()
