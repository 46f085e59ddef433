"""Homework and practice as a student meets them, in JupyterLab."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.marking.homework.classroom import assign, mark, opened, right_answers
from tools import browser as web

pytestmark = pytest.mark.slow


def type_answer(page, name, text, run=True):
    """Replace the dots, or whatever was typed there before, with the keyboard."""
    line = page.locator(".jp-CodeCell .cm-line", has_text=name).first
    line.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.insert_text(f"{name} {text}")
    if run:
        page.keyboard.press("Shift+Enter")


def run_all_and_wait(page, text):
    web.command(page, "notebook:run-all-cells")
    expect(page.get_by_text(text)).to_be_attached(timeout=web.PATIENCE_MS)


def test_homework_that_is_done_in_jupyterlab_is_marked(browser, server, tmp_path):
    assign(week := tmp_path / "week", "ID,Name\n007,Ada Lovelace\n")
    right = right_answers(opened(week, "007"))
    saved = shutil.copy(week / "students/007.ipynb", server.folder / "mine.ipynb")
    with web.notebook(web.new_page(browser), server, saved.name) as page:
        run_all_and_wait(page, "0 of 5 answers are stored")
        type_answer(page, "quotient =", "0,5")
        expect(page.locator(".alert-warning")).to_contain_text("Write a decimal point")
        type_answer(page, "quotient =", right["1a"])
        type_answer(page, "pair =", "a typing error")
        type_answer(page, "larger =", right["1c"])
        type_answer(page, "return", right["2a"])
        type_answer(page, "square =", "1.0")
        run_all_and_wait(page, "4 of 5 answers are stored. Still to do: 1b.")
        type_answer(page, "square =", right["2b"], run=False)
        web.command(page, "docmanager:save")
    rows, said = mark(week, saved)
    assert rows["007"]["total"] == "4"
    assert "Check 1b in mine.ipynb: its cell failed with SyntaxError" in said
    assert "Check 2b in mine.ipynb: its cell was edited but not run again" in said


def test_practice_shows_formulas_and_pictures_and_progress_sees_a_saved_check(browser, server):
    name = server.write(
        "practice.ipynb",
        'from bayeslab import check, practice, progress\npractice("1.one_threshold", seed=1)',
        'check("1.1", 15 / 19)',
        "progress()",
    )
    with web.notebook(web.new_page(browser), server, name) as page:
        run_all_and_wait(page, "You have passed 0 of")
        expect(page.locator(".jp-CodeCell").nth(1).locator(".jp-OutputArea-child")).to_have_count(1)
        solution = page.locator("details", has_text="Solution of (b)")
        expect(solution.locator("img")).to_be_hidden()
        solution.locator("summary").click()
        expect(solution.locator("mjx-container").first).to_be_visible()
        assert solution.locator("img").evaluate("image => image.naturalWidth") == 560
        web.command(page, "docmanager:save")
        run_all_and_wait(page, "You have passed 1 of")
