"""An endpoint is a DRF view: each hook does what DRF documents."""

import pytest
from django.urls import path
from rest_framework import parsers, permissions, serializers, throttling

from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, operation
from blackjack_api.urls import urlpatterns as usual_routes

pytestmark = pytest.mark.urls(__name__)


class Range(fields.InputSerializer):
    low = fields.integer("")
    high = fields.integer("")
    note = serializers.CharField(required=False, max_length=3)

    def validate_low(self, low):
        if low == 13:
            raise serializers.ValidationError("Not thirteen.")
        return low

    def validate(self, attrs):
        if attrs["low"] > attrs["high"]:
            raise serializers.ValidationError({"high": "It is below low."})
        return attrs | {"by": self.context["request"].user.username}


class Echo(Endpoint):
    @operation("echo", "Answer with what was validated", body=Range, response=dict)
    def post(self, call):
        return call.data


class TwiceAMinute(throttling.UserRateThrottle):
    rate = "2/min"


urlpatterns = [
    path("api/v1/echo", Echo.as_view()),
    path("api/v1/for-staff", Echo.as_view(permission_classes=[permissions.IsAdminUser])),
    path("api/v1/throttled", Echo.as_view(throttle_classes=[TwiceAMinute])),
    path("api/v1/json-only", Echo.as_view(parser_classes=[parsers.JSONParser])),
    *usual_routes,
]
SOUND = {"low": 1, "high": 2}


def test_permission_classes_decide_who_is_answered(visitor, player, staff):
    visitor.refused("not_authenticated", "/for-staff", SOUND)
    player.refused("forbidden", "/for-staff", SOUND)
    assert staff.post("/for-staff", **SOUND)["by"] == staff.name


def test_throttle_classes_count_each_callers_requests(player, other):
    TwiceAMinute.cache.clear()
    answers = [player.send("POST", "/throttled", SOUND) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[2].json()["code"] == "rate_limited"
    assert int(answers[2].headers["Retry-After"]) > 1
    assert other.post("/throttled", **SOUND)["by"] == other.name


def test_parser_classes_decide_which_bodies_are_read(player):
    form, label = b"low=1&high=2", {"Content-Type": "application/x-www-form-urlencoded"}
    assert player.send("POST", "/echo", form, label).json()["high"] == 2
    assert "Unsupported media type" in player.refused("invalid", "/json-only", form, headers=label)["detail"]
    assert player.post("/json-only", **SOUND)["high"] == 2


def test_validate_refuses_and_what_it_returns_reaches_the_handler(player):
    assert player.refused("invalid", "/echo", {"low": 3, "high": 2})["errors"] == {"high": ["It is below low."]}
    assert player.post("/echo", **SOUND) == SOUND | {"by": player.name}


def test_a_fields_own_validation_and_drfs_own_fields_work(player):
    errors = player.refused("invalid", "/echo", {"low": 13, "high": 20, "note": "long"})["errors"]
    assert errors == {"low": ["Not thirteen."], "note": ["Ensure this field has no more than 3 characters."]}
