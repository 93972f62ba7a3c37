"""The application factory."""

from collections.abc import Iterable
from importlib.metadata import version
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request
from werkzeug import Response

from search_ui import wording
from search_ui.admin.console import install_console
from search_ui.api import descriptions, endpoints, feeds
from search_ui.arguments import AnyEncodingRequest, refuse_long_query_string
from search_ui.backend import Backend, current_backend
from search_ui.failures import install_error_pages
from search_ui.proxies import mount
from search_ui.reader import pages as reader
from search_ui.site import advanced, copies, directory, pages
from search_ui.translations import install_translations
from search_ui.visitors import current_visitor, require_login
from webgather.settings.model import Settings

BLUEPRINTS = (
    pages.blueprint,
    advanced.blueprint,
    copies.blueprint,
    directory.blueprint,
    reader.blueprint,
    endpoints.blueprint,
    feeds.blueprint,
    descriptions.blueprint,
)

# A view that needs something else sets the header itself.
SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # a result's site is not told the query
    "Cache-Control": "private, no-cache",  # what an answer holds depends on who asked
}
STATIC_SECONDS = 86400
RELEASE = version("webgather")


class Application(Flask):
    request_class = AnyEncodingRequest
    jinja_options = {"trim_blocks": True, "lstrip_blocks": True}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        backend: Backend = self.extensions["backend"]
        backend.follow_settings()
        mount(environ, backend.settings.serve)
        return self.wsgi_app(environ, start_response)


def create_app(settings: Settings) -> Flask:
    """The whole site. `app.extensions["backend"].close()` lets go of the store."""
    app = Application("search_ui")
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = STATIC_SECONDS
    app.config["FOOTER_LINKS"] = {}  # a blueprint may add its endpoint and label
    app.extensions["backend"] = Backend(settings)
    app.before_request(refuse_long_query_string)
    app.before_request(require_login)
    app.after_request(_add_headers)
    app.url_defaults(_version_static_files)
    app.jinja_env.globals.update(current_visitor=current_visitor, **wording.TEMPLATE_GLOBALS)
    app.jinja_env.filters.update(wording.TEMPLATE_FILTERS)
    install_translations(app)
    install_error_pages(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    install_console(app)
    return app


def _add_headers(response: Response) -> Response:
    headers = response.headers
    present = set(headers.keys(lower=True))
    headers.extend([(name, value) for name, value in SAFE_HEADERS.items() if name.lower() not in present])
    origins = current_backend().settings.serve.api_origins
    if origins and request.path.startswith("/api/"):
        response.vary.add("Origin")
        if request.origin in origins:
            headers["Access-Control-Allow-Origin"] = request.origin
        # Any page at all could otherwise read restricted results through an insider's browser.
        elif "*" in origins and not current_visitor().sees_restricted:
            headers["Access-Control-Allow-Origin"] = "*"
    return response


def _version_static_files(endpoint: str, values: dict[str, str]) -> None:
    if endpoint.endswith("static"):
        values["v"] = RELEASE
