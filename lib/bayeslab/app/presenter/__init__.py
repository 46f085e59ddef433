"""A projected notebook. Voilà runs it and hides the code; the template cuts it into screens."""

import webbrowser
from html import escape
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import quote

from jupyter_core.utils import ensure_async
from jupyter_server.base.handlers import JupyterHandler
from tornado.ioloop import IOLoop
from tornado.web import Finish, RedirectHandler, RequestHandler
from voila import app

from bayeslab.app.launcher import ENCRYPTED, announce, look_first_in


class Voila(app.Voila):  # flags such as --port find their class by this name
    first = ""

    @property
    def address(self) -> str:
        token = self.identity_provider.token
        return f"{self.connection_url}?token={token}" if token else self.connection_url

    def init_handlers(self) -> list[Any]:
        """Voilà itself serves the folder's pictures, among other things, to anyone who asks."""
        # The whole folder is served, so that a link to another chapter works.
        first = (
            self.server_url,
            RedirectHandler,
            {"url": f"voila/render/{quote(self.first)}", "permanent": False},
        )
        handlers = [first, *super().init_handlers()]
        return [(path, _guarded(kind), *rest) for path, kind, *rest in handlers]

    def listen(self) -> None:
        IOLoop.current().add_callback(lambda: announce(self.address, self.open_browser))
        super().listen()

    def launch_browser(self) -> None:
        """Open it through a private file, since other users can read a browser's command line."""
        page = Path(self.connection_dir, "open.html")
        forward = f'<meta http-equiv="refresh" content="0;url={escape(self.address)}">'
        page.write_text(forward, encoding="utf-8")
        browser: Any = webbrowser.get(self.browser) if self.browser else webbrowser
        Thread(target=browser.open, args=[page.as_uri()], daemon=True).start()


def _guarded(kind: Any) -> type:
    async def prepare(self: Any) -> None:
        self.current_user = await ensure_async(self.identity_provider.get_user(self))
        if not self.current_user:
            self.set_status(403)
            raise Finish("Open the whole address that bayeslab printed, with its token.")
        await ensure_async(kind.prepare(self))
        # Reading this sets a cookie, without which a closing page may not end its kernel.
        _ = self.xsrf_token

    bases = (kind,) if issubclass(kind, JupyterHandler) else (kind, JupyterHandler)
    return type(
        kind.__name__, bases, {"prepare": prepare, "write_error": RequestHandler.write_error}
    )


def present(notebook: Path, flags: list[str]) -> None:
    look_first_in("JUPYTER_PATH", Path(__file__).parent)  # for the template
    # Unlike JupyterLab, Voilà asks for no token unless it is told to.
    ours = ["--template=bayeslab", "--Voila.auto_token=True", "--show_tracebacks=True"]
    ours.append("--VoilaExecutor.allow_errors=True")  # one broken cell must not end the lecture
    ours.append("--Voila.kernel_websocket_connection_class=bayeslab.app.server.PromptConnection")
    # A page ends its own kernel, unless it crashed or was closed before it had loaded.
    ours.append("--MappingKernelManager.cull_idle_timeout=300")
    if "--debug" not in flags:
        ours.append("--Voila.log_level=ERROR")
    Voila.first = notebook.name
    Voila.launch_instance([str(notebook.parent), *ours, ENCRYPTED, *flags])
