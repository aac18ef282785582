"""The permission that a route has unless it names its own."""

from typing import Any

from rest_framework.permissions import BasePermission
from rest_framework.request import Request


class SignedInUnlessPublic(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        handler = getattr(view, str(request.method).lower(), None)
        return request.user.is_authenticated or getattr(handler, "is_public", True)  # DRF answers OPTIONS and 405
