from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def optional_slash(get_response: Handler) -> Handler:
    """A trailing slash is optional and never redirects: a redirect would turn a POST into a GET."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info == "/admin":
            request.path_info = "/admin/"
        elif not request.path_info.startswith("/admin/"):
            request.path_info = request.path_info.removesuffix("/") or "/"
        return get_response(request)

    return middleware
