"""The action with which a round's story credits one of its players."""

from typing import Any

from django import forms

from accounts.ledger.services import bankrolls
from accounts.models import Player, Transfer
from accounts.players.admin.actions import AdjustmentForm, why_deleted, why_no_bankroll
from blackjack_api.core.action_log import MAX_REASON_LENGTH
from blackjack_api.core.admin.actions import IN_ADDRESS, Action
from blackjack_api.values.money import format_money
from tables.models import Round


def _prefix(row: Round) -> str:
    return f"Round {row.number} at {row.table_id}: "


class RoundCreditForm(AdjustmentForm):
    round = forms.CharField(widget=IN_ADDRESS, required=False)

    def __init__(self, subject: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        key = str(self["round"].value() or "")
        settled = Round.objects.filter(settled_at__isnull=False).only("table", "number")
        self._round = settled.filter(pk=key).first() if key.isascii() and key.isdigit() and len(key) < 19 else None
        row = self._round
        hands = list(subject.hands.filter(table=row.table_id, round=row.number, practice=False)) if row else []
        if not (row and hands):
            self._round, self.situation = None, "Open this form from the story of a round that they played for money."
            return
        net = format_money(sum(hand.net or 0 for hand in hands))
        self.situation = f"This is for round {row.number} at {row.table_id}, in which their net was {net}."
        earlier = subject.transfers.filter(kind=Transfer.Kind.ADJUSTMENT, reason__startswith=_prefix(row))
        if count := earlier.count():
            self.situation += f" Their ledger already has {count} adjustment{'s' * (count > 1)} for this round."

    def clean(self) -> None:
        if self._round is None:
            raise forms.ValidationError("They did not play that round for money, so nothing was done.")
        prefix, reason = _prefix(self._round), self.cleaned_data.get("reason", "")
        if len(reason) > (room := MAX_REASON_LENGTH - len(prefix)):
            raise forms.ValidationError({"reason": f"Give 1 to {room} characters, since the round's name comes first."})
        self.cleaned_data["reason"] = prefix + reason


def _credit(actor: Player, player: Player, values: dict[str, Any]) -> None:
    bankrolls.adjust(actor=actor, player=player, amount=values["amount"], reason=values["reason"])


CREDIT_FOR_ROUND = Action(
    "credit",
    "Credit for a round",
    "The bankroll changes at once. The player sees the round's name and the reason in their ledger.",
    "accounts.adjust_bankroll",
    _credit,
    form=RoundCreditForm,
    ruled_out=lambda player: why_deleted(player) or why_no_bankroll(player),
    bound_to=lambda player: {"round": ""},
)
