"""The names of the staff's permissions for tournaments, which the API and the admin both ask for."""

ADD = "tables.add_tournament"
CHANGE = "tables.change_tournament"
VIEW = "tables.view_tournament"
