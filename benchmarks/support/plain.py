"""The baseline: what a Django team would write first for one move. Stock DRF, no rules, no ledger.

Run as a script, it makes its tables and prints a token for each of N games. gunicorn serves `application`.
"""

import os
import sys

import dj_database_url
import django
from django.conf import settings

settings.configure(
    SECRET_KEY="for a benchmark",
    ALLOWED_HOSTS=["*"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": dj_database_url.parse(os.environ["DATABASE_URL"], conn_max_age=None)},
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages")),
        "rest_framework",
        "rest_framework.authtoken",
    ],
    MIDDLEWARE=[  # as `startproject` lists them
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
    REST_FRAMEWORK={
        "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    },
)
django.setup()

# ruff: noqa: E402
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, models, transaction
from django.urls import path
from rest_framework import serializers
from rest_framework.authtoken.models import Token
from rest_framework.decorators import api_view
from rest_framework.response import Response


class Game(models.Model):  # noqa: DJ008
    player = models.ForeignKey(User, models.CASCADE)
    cards = models.JSONField(default=list)
    total = models.IntegerField(default=0)
    bet = models.DecimalField(max_digits=12, decimal_places=2, default=1)
    status = models.CharField(max_length=10, default="playing")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        app_label = "plain"


class Move(models.Model):  # noqa: DJ008
    game = models.ForeignKey(Game, models.CASCADE)
    action = models.CharField(max_length=10)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "plain"


class GameSerializer(serializers.ModelSerializer):
    class Meta:
        model = Game
        fields = "__all__"


@api_view(["POST"])
def hit(request, pk):
    with transaction.atomic():
        game = Game.objects.select_for_update().get(pk=pk, player=request.user)
        game.cards = [*game.cards[-2:], "7H"]
        game.total += 7
        game.save()
        Move.objects.create(game=game, action="hit")
    return Response(GameSerializer(game).data)


urlpatterns = [path("games/<int:pk>/hit", hit)]
application = get_wsgi_application()

if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Game)
        editor.create_model(Move)
    for number in range(int(sys.argv[1])):
        user = User.objects.create(username=f"player{number}")
        print(Game.objects.create(player=user).pk, Token.objects.create(user=user).key)
