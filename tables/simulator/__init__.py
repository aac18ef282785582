"""Many rounds of blackjack, played by the chart on the service's own engine. It needs no Django and no database."""
