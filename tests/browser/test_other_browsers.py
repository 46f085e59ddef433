"""Firefox, WebKit, Notebook 7 and a phone: a slider, a handle and the magnified lab in each."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.support.wait import WebDriverWait

from bayeslab.app.course import START_PAGE
from tests.programs import require
from tools import browser as web

pytestmark = pytest.mark.slow
TWO_GAUSSIANS = "from bayeslab import labs\nlabs.two_gaussians()"


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    require(found, names[0])
    return str(found)


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = program(
        "MiniBrowser", *Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")
    )
    options.add_argument("--automation")
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display:
        try:
            env = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
            with subprocess.Popen([program("openbox")], env=env) as windows:
                try:
                    service.start()
                    link = RemoteConnection(client_config=ClientConfig(service.service_url))
                    with webdriver.Remote(link, options=options) as driver:
                        yield driver
                finally:
                    service.stop()
                    windows.terminate()
        finally:
            display.terminate()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_projected_lab_follows_the_mouse(engine, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    with web.presenter("0") as server, engine() as driver:
        server.write(START_PAGE, TWO_GAUSSIANS)
        driver.set_window_size(1380, 860)
        driver.get(f"{server.url}/?token={server.token}")

        def one(css):
            return WebDriverWait(driver, 120).until(
                lambda _: driver.find_element("css selector", css)
            )

        def after(actions):
            actions.perform()
            time.sleep(0.3)
            return one("[data-state=live].bayeslab-magnified").text

        def rectangle(css):
            return driver.execute_script("return arguments[0].getBoundingClientRect()", one(css))

        before, probe = after(ActionChains(driver)), "[data-name='probe x']"
        start = rectangle(probe)["x"]
        moves = ActionChains(driver).click_and_hold(one(probe))
        assert after(moves.move_by_offset(30, 0).move_by_offset(30, 0).release()) != before
        assert rectangle(probe)["x"] == pytest.approx(start + 60, abs=5)
        after(ActionChains(driver).move_to_element_with_offset(one("[type=range]"), -35, 0).click())
        assert 0.1 < float(one(".bayeslab-box").get_property("value")) < 0.4
        assert one("canvas").get_property("width") == pytest.approx(
            rectangle("canvas")["width"], abs=2
        )
        assert rectangle("canvas")["width"] > 700


def test_notebook_7(browser, tmp_path):
    port, page = web.free_port(), web.new_page(browser)
    command = [sys.executable, "-m", "notebook", tmp_path, f"--port={port}", "--no-browser"]
    command += ["--allow-root", "--JupyterNotebookApp.expose_app_in_browser=True"]
    env = web.private_settings(tmp_path) | {"JUPYTER_TOKEN": "secret"}
    with web.serving(command, port, env, tmp_path / "log") as process:
        server = web.Server(f"http://127.0.0.1:{port}", "secret", tmp_path, process)
        page.goto(f"{server.url}/notebooks/{server.write('a.ipynb', TWO_GAUSSIANS)}?token=secret")
        web.wait_for_kernel(page)
        lab = web.run_all(page)[0].show()
        lab.after(lambda: lab.sliders.first.press("ArrowRight"))
        lab.drag(lab.handles.first, 40, 0)
        assert lab.boxes()[0] == "0.51"
        assert float(lab.boxes()[-1]) > 2
        page.context.close()


def test_a_phone(browser, server):
    page = web.new_page(browser, 390, 844, has_touch=True, is_mobile=True, device_scale_factor=2)
    with web.notebook(page, server, server.write("phone.ipynb", TWO_GAUSSIANS)):
        lab = web.run_all(page)[0]
        web.command(page, "application:toggle-left-area")
        figure, root = lab.show().figure.bounding_box(), lab.root.bounding_box()
        last = lab.root.locator(".bayeslab-caption").bounding_box()
        assert figure["width"] > 300
        assert last["height"] < 80
        assert root["y"] + root["height"] < last["y"] + 100
        lab.after(lambda: lab.sliders.first.tap(position={"x": 20, "y": 8}))
        assert float(lab.boxes()[0]) < 0.3
        lab.root.get_by_role("button", name="Full screen").tap()
        expect(page.locator(":fullscreen")).to_have_count(1)
        assert lab.figure.bounding_box()["width"] > figure["width"]
