"""A Jupyter server extension. Installing bayeslab enables it, locally, on Binder and on a hub."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from bayeslab._saving import drop_lab_widgets


class PromptConnection(ZMQChannelsWebsocketConnection):
    """It sends each message at once. By default TCP holds a small one back for up to 40 ms."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        drop_lab_widgets(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    if settings["kernel_websocket_connection_class"] is ZMQChannelsWebsocketConnection:
        settings["kernel_websocket_connection_class"] = PromptConnection
    # Once all extensions are loaded: some, such as Jupytext, replace the contents manager.
    server.io_loop.add_callback(
        lambda: server.contents_manager.register_pre_save_hook(_before_save)
    )
