"""Every error that the API can return: its `code`, its finer `reason`, and the message for its `detail`.

Codes are a closed set, since released clients refuse an unknown one. Reasons are an open set. A reason and the names
in its message, which become `params`, are part of the API. The words around them may change.
"""

from functools import cache
from string import Formatter

STATUS_BY_CODE = {
    "invalid": 400,
    "not_authenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "not_seated": 409,
    "already_seated": 409,
    "seat_taken": 409,
    "not_your_turn": 409,
    "illegal_move": 409,
    "stale_turn": 409,
    "betting_closed": 409,
    "already_bet": 409,
    "insufficient_funds": 409,
    "dealer_cannot_cover": 409,
    "table_closed": 409,
    "limit_reached": 409,
    "too_large": 413,
    "idempotency_mismatch": 422,
    "rate_limited": 429,
    "server_error": 500,
    "busy": 503,
}
STATUS_BY_REASON = {"request_timeout": 408, "headers_too_large": 431}  # in place of their code's

MESSAGES = {
    "invalid": {
        "invalid_value": "{field}: {message}",
        "field_required": "{field}: This field is required.",
        "unknown_field": "{field}: Unknown field. Known here: {known}.",
        "misspelt_field": "{field}: Unknown field. Did you mean {suggestion}?",
        "not_an_integer": "{field}: Give a whole number from {min} to {max}.",
        "not_a_number": "{field}: Give a number from {min:g} to {max:g}.",
        "value_is_fixed": "{field}: Must be {value:g}.",
        "not_a_boolean": "{field}: Give true or false.",
        "not_a_choice": "{field}: Choose one of: {choices}.",
        "not_a_string": "{field}: Give a string.",
        "wrong_length": "{field}: Give 1 to {max} characters.",
        "unprintable": "{field}: The character {character} is not printable text.",
        "not_an_amount": '{field}: Give an amount in plain digits, such as 10 or "10.50".',
        "amount_has_comma": (
            '{field}: A comma is ambiguous. Use a point for the cents and no separators, as in "1000.50".'
        ),
        "amount_too_precise": "{field}: An amount has at most two decimal places.",
        "amount_not_whole": "{field}: This app counts in whole amounts, without cents.",
        "wrong_payment": "{field}: This request costs {cost}, so pay exactly that.",
        "pay_not_taken": "{field}: Only an app with its own currency pays, and not for practice.",
        "pay_needs_idempotency_key": "{field}: A request with `pay` needs this header, so that it is played only once.",
        "cannot_be_drop_in": "{field}: Only a listed table that the house deals can have this rule.",
        "drop_in_while_seated": "{field}: This rule can change only while nobody is seated.",
        "amount_too_large": "{field}: An amount is at most {max}.",
        "amount_not_positive": "{field}: The amount must be above zero.",
        "bad_username": "{field}: {message}",
        "name_invisible": "{field}: Give at least one character that can be seen.",
        "name_reserved": "{field}: This could be taken for the house's dealer. Choose another name.",
        "name_of_staff": "{field}: This could be taken for a member of staff. Choose another name.",
        "password_too_short": "{field}: This password is too short. It must contain at least {min_length} characters.",
        "password_too_common": "{field}: This password is too common.",
        "password_entirely_numeric": "{field}: This password is entirely numeric.",
        "password_too_similar": "{field}: The password is too similar to the {verbose_name}.",
        "credentials_incomplete": "{field}: A username and a password go together.",
        "body_incomplete": "Only {received} of the body's {expected} bytes arrived.",
        "request_timeout": "The request did not arrive whole within {seconds} seconds, and was not carried out.",
        "bet_below_min": "{field}: The smallest bet at this table is {min}.",
        "bet_above_max": "{field}: The largest bet at this table is {max}.",
        "move_takes_no_amount": "{field}: At this table, {action} takes no amount. That needs the rule for_less.",
        "amount_above_max": "{field}: The most for one {action} is {max}.",
        "rules_conflict": "{field}: {message}",
        "clock_required": "{field}: Only a hot-seat table can do without this clock.",
        "rule_inherited": "{field}: A private table has the game of {like}, and sets only: {allowed}.",
        "limit_outside_parent": "{field}: Give an amount from {min} to {max}, the original's limits.",
        "seats_above_parent": "{field}: Give at most {max}, the original's seats.",
        "seat_in_use": "{field}: Seat {seat} is taken, so it cannot be removed.",
        "own_table_is_fixed": "{field}: Your own table has the game of a listed one. Name another in `like`.",
        "only_at_own_table": (
            "{field}: Except at a player's own table, @me, `like` is fixed and a `client_seed` must come alone."
        ),
        "private_table_is_fixed": (
            "{field}: A private table plays for bankrolls, so it has the game of a listed table. Name one in `like`."
        ),
        "feed_cursor_unknown": "{field}: {message}. Leave `after` out to start from the oldest that is kept.",
        "period_reversed": "{field}: The period ends before it begins.",
        "app_has_players": "{field}: This can change only before the app has had its first player.",
        "app_name_taken": "{field}: There is already an app of this name.",
        "refill_takes_away": "{field}: It must be at least the amount below which a refill is given.",
        "usual_table_not_open": (
            "{field}: {table} is not a listed table that is open and that the house deals. Give the id of one {where}."
        ),
        "app_table_is_listed": "{field}: A table with an external id is a listed one, which cannot have this.",
        "variant_is_fixed": "{field}: This table plays {variant}. DELETE it to open another game under this id.",
        "transfer_to_self": "{field}: A transfer needs two different users.",
        "amount_or_to": "{field}: Give either `amount` or `to`.",
        "duplicate_filter": "{field}: This is another name for {other}. Give only one of them.",
        "amount_zero": "{field}: The amount must not be zero.",
        "break_out_of_range": "{field}: Give a time in the next {days} days.",
        "break_cannot_shorten": "{field}: Your break lasts until {until}, and cannot be shortened.",
        "wrong_current_password": "{field}: Give your current password to change it.",
        "username_taken_short_key": (
            "{field}: The name {username} is taken. To repeat a registration, give it an Idempotency-Key of {min} "
            "characters or more."
        ),
        "username_taken": "{field}: The name {username} is taken.",
        "null_in_url": "A URL cannot hold the character U+0000.",
        "bad_cursor": "{field}: This is no cursor of this list. Follow the `next` of a page.",
        "number_unreadable": "The number {text} is out of range.",
        "field_repeated": "{field}: Given more than once.",
        "field_given_twice": "{field}: Given both as a whole and field by field.",
        "body_not_an_object": 'The body must be a JSON object, such as {{"amount": 10}}.',
        "malformed_body": "The body is neither JSON nor a form. {message}: line {line}, column {column}.",
        "nested_too_deeply": "JSON may be nested at most {max} levels deep.",
        "bad_percent_encoding": "A percent-encoded value is not {charset}.",
        "escaped_json": "The JSON is percent-escaped, as UnityWebRequest.Post does to a form. Send it as it is.",
        "wrong_charset": "The body is not {charset} text. Name its charset in Content-Type.",
        "files_not_accepted": "Files are not accepted. Send the fields as JSON or as a form.",
        "malformed_request": "The request is malformed.",
        "unreadable_request": "The request could not be read: {message}",
        "host_not_allowed": "This Host is not served here. The operator lists the names in ALLOWED_HOSTS.",
        "bad_idempotency_key": "{field}: Give 1 to {max} printable ASCII characters.",
        "too_many_boxes": "{field}: This table's limit of boxes for a seat is {max}.",
        "side_bet_above_main": "{field}: {side_bet} may not be larger than the main bet, {max}.",
        "side_bet_above_max": "{field}: The most for {side_bet} at this table is {max}.",
        "side_bet_not_offered": "{field}: This table has no {side_bet}. Its side bets: {offered}.",
        "dealer_cannot_leave": (
            "{field}: Nobody could take a hot-seat dealer's place. Leave `seat` out for all to leave."
        ),
        "not_your_seat": "{field}: Seat {seat} is not one that you move for.",
        "cannot_kick_self": "{field}: You cannot kick yourself. Leave instead.",
        "copy_cannot_change": "{field}: A copy has the {field} of {like}. It can only be closed.",
        "rules_inherited": "{field}: This table has the rules of {like}.",
        "buy_in_below_min": "{field}: Bring at least the minimum bet, {min}.",
        "only_a_dealer": "{field}: Name at least one player besides the dealer.",
        "house_deals": "{field}: The house deals in {variant}.",
        "name_repeated": "{field}: The name {name} would be at the table twice.",
        "too_many_players": "{field}: {count} players do not fit into {max} seats.",
        "seat_out_of_range": "{field}: This table's seats are numbered 1 to {max}.",
        "dealer_has_own_seat": "{field}: The dealer has a seat of their own. Leave this out.",
        "like_needs_private": '{field}: Only a private table follows another. Add "private": true.',
        "table_id_taken": "{field}: There is already a table {table}.",
        "needs_hot_seat": "{field}: Only a hot-seat table has this. Add its `players`.",
        "needs_practice": '{field}: Only a practice table can have this. Add "practice": true.',
        "shoe_too_thin": (
            "{field}: The shoe is too thin to be sure of finishing a round. Its {cards} cards count {points} points, "
            "with aces as one, and the longest round needs {needed}."
        ),
        "not_a_card": (
            "{field}: {card} is no card. Write a rank (A 2-10 J Q K) and a suit (S H D C), such as AS,10H, or `back`."
        ),
        "hand_too_long": "{field}: A hand has at most {max} cards.",
        "picture_too_large": "{field}: A picture has at most {hands} hands and {cards} cards.",
        "picture_needs_cards": "{field}: Name some cards, as in ?dealer=9C,back&hand=AS,KH.",
        "more_cards_than_shoe": "{field}: The full shoe has {available} of {card}, so {count} cannot be gone.",
        "like_needs_dealer": "{field}: A player deals at {like}, so its game cannot be played alone.",
        "like_not_open": "{field}: No listed table {like} is open. GET /api/v1/tables lists them.",
        "deletion_not_confirmed": "{field}: Give your username. This cannot be undone.",
        "group_needs_app": "{field}: Only an app has groups.",
        "season_given_twice": "{field}: A season is a period already. Leave out `period`, `on`, `since` and `until`.",
        "period_given_twice": "{field}: Give either `period`, or `since` and `until`.",
        "worth_is_current": "{field}: Worth is what players have now, so it has no period and no table.",
        "date_needs_period": "{field}: Say which `period` this date is in: day, week, month or season.",
        "variant_has_no_odds": "{field}: There are no odds for {variant}.",
    },
    "not_authenticated": {
        "malformed_authorization": "The Authorization header must read `Bearer <token>`.",
        "credentials_missing": "Send a bearer token, or a username and a password.",
        "wrong_credentials": "The username or the password is wrong, or this player has no password.",
        "session_token_revoked": "The token that opened this session has been revoked.",
        "authentication_failed": "{message}",
        "token_missing": "Send `Authorization: Bearer <token>`. POST /api/v1/players gives one.",
        "metrics_token_missing": "Send BLACKJACK_METRICS_TOKEN as a bearer token.",
        "sign_in_to_list": "Sign in to list your own tables.",
        "own_table_needs_token": "@me is your own table, so send your token.",
        "ticket_unknown": "This ticket is for another stream, has expired, or has ended with its credential.",
        "key_unknown": "This key is unknown or revoked, or its app is disabled.",
        "token_unknown": "This token is unknown, expired or revoked, or its app is disabled.",
        "banned": "The operator has disabled this player. {why}",
        "banned_until": "The operator has disabled this player until {until}. {why}",
        "sign_in_for_rank": "around=me is for a player.",
    },
    "forbidden": {
        "needs_invite": "A seat here takes an invite from the table's owner.",
        "refills_disabled": "The operator has turned refills off.",
        "own_bankroll": "You cannot credit or debit your own bankroll. Ask a colleague.",
        "own_account": "You cannot disable or enable yourself.",
        "user_may_not": "This app does not let its users do this themselves: its `users_may` lacks {right}.",
        "app_keeps_balances": "This app has its own currency, so its users have no bankroll here.",
        "needs_app_key": "Only an app's key can act for a user with Blackjack-Player.",
        "stake_needs_key": "This app has its own currency, so only its key can stake money, with `pay`.",
        "needs_session": "Send the session's cookie, without an Authorization header.",
        "staff_need_password": "Staff sign in with their password, since their session opens the admin.",
        "key_opens_no_session": "A key opens no session. Mint a token for the user, and send that.",
        "link_spent_or_expired": "This sign-in link has been used, or its token has expired or been revoked.",
        "signed_in_as_another": 'This link is for {display_name}. Add "replace": true to end the present session.',
        "app_player_password": "An app's players have no passwords.",
        "player_disabled": "The operator has disabled this player. {why}",
        "player_disabled_until": "The operator has disabled this player until {until}. {why}",
        "name_locked": "Staff have locked your display name, so only they can change it.",
        "needs_permission": "This is for staff with the permission {permission}. {hint}",
        "registration_closed": "Registration is closed. Ask the operator for an account.",
        "not_a_guest": "Only a guest's session can outlast its token. Sign in with a password instead.",
        "csrf_failed": "The CSRF check failed: {message} Reload the page and try again.",
        "not_permitted": "You do not have the permission for this.",
        "permission_denied": "{message}",
        "metrics_not_local": (
            "Without BLACKJACK_METRICS_TOKEN, metrics are served only to a direct caller on this machine."
        ),
        "other_app": "An app's players and chips meet no others, and this table is of another world.",
        "cannot_void_own_round": "You play in this round, so you cannot void it. Ask another member of staff.",
        "table_not_deletable": "Only a private table, a practice table or an app's own can be deleted.",
        "not_the_owner": "Only a private table's owner can renew its invite.",
        "table_needs_owner": "A private or a practice table is a player's, so name one in Blackjack-Player.",
        "table_has_history": "This table has a history, so it cannot be deleted. Close it instead.",
        "table_is_followed": "Other tables take their game from this one, so it cannot be deleted. Close it instead.",
        "own_table_needs_player": "@me is a player's own table, so name one in Blackjack-Player.",
        "cannot_delete_account": "Only their app deletes its players, and staff must first cease to be staff.",
        "advice_disabled": "Advice is turned off at this table.",
        "rank_needs_player": "around=me is for a player.",
    },
    "not_found": {
        "key_already_revoked": "That key has already been revoked.",
        "season_not_found": "There is no season {season}.",
        "player_not_found": "There is no player named {username}.",
        "token_not_found": "You have no such token. GET /api/v1/tokens lists yours.",
        "route_not_found": "Nothing is at {path}. /docs lists the routes.",
        "object_not_found": "There is no such thing here.",
        "player_deleted": "This player has been deleted.",
        "credit_for_deleted": "This player has been deleted, so their bankroll can only be debited.",
        "user_deleted_since_key": (
            "The user has been deleted since this Idempotency-Key was first sent. A new key would make a new player."
        ),
        "shoe_not_found": "This table has no shoe {shoe}.",
        "round_not_found": "This table has no settled round {round}.",
        "table_not_found": "There is no table {table}. GET /api/v1/tables lists them.",
        "app_player_not_found": "This app has no player {external_id}.",
        "table_has_no_odds": "There are no odds or advice for {variant}, which this table plays.",
        "round_not_played": "You played no settled round {round} at this table.",
    },
    "method_not_allowed": {
        "read_only_page": "This can only be read. The API's routes are listed at /docs.",
        "wrong_method": "{message} The Allow header lists the methods that are.",
    },
    "not_seated": {
        "player_not_here": "{name} has neither a seat nor a place in the queue here.",
        "advice_needs_seat": "You have no seat at this table, and advice is for your own hand.",
        "no_seat": "You have no seat at this table. POST /api/v1/tables/{table}/join first.",
        "no_bet_here": "You have no bet in this round. At this table, a bet takes a seat.",
        "still_queued": "You have no seat at this table. You are still in the queue.",
    },
    "already_seated": {
        "already_queued": "You are already in this table's queue.",
        "seated_at_same_game": "You are already at the table {table}, which has this game.",
        "chips_in_play": "You have chips in play at {table}. Finish and leave first.",
        "has_seat": "You already have seat {seat} at this table.",
        "still_leaving": "You already have seat {seat} at this table, until the round that you left is over.",
    },
    "seat_taken": {
        "table_full": "All {seats} seats are taken for this round. Bet again when it is over.",
        "seat_occupied": "Seat {seat} is taken. Leave `seat` out for a free one or the queue.",
    },
    "not_your_turn": {
        "no_round": "No round is running. Place a bet to start one.",
        "other_turn": "The table is waiting for seat {seats}.",
    },
    "illegal_move": {
        "move_not_allowed": "{message}",
        "unknown_move": "There is no {action} in {variant}.",
        "total_cannot_double": "This table doubles only on hard {double_on}.",
        "too_many_hands": "This table's limit of hands for a box is {max_hands}.",
        "insurance_first": "Answer the offer of insurance first.",
        "hand_doubled": "A doubled hand can only stand, or surrender its opening bet.",
        "insurance_not_offered": "Insurance is not on offer now.",
        "split_ace": "A split ace gets one card only.",
        "no_doubling": "This table has no doubling.",
        "double_needs_two_cards": "Only a hand of two cards can double.",
        "no_double_after_split": "This table has no doubling after a split.",
        "not_a_pair": "Only a pair can be split.",
        "not_same_rank": "This table splits only cards of the same rank.",
        "no_resplit_aces": "This table does not split aces a second time.",
        "no_surrender": "This table has no surrender.",
        "surrender_too_late": "Surrender is only a hand's first decision, and never after a split.",
        "no_surrender_against_ace": "This table has no surrender against an ace.",
        "needs_second_card": "Nobody can sit on one card.",
        "dealer_cannot_buy": "The dealer can only draw.",
        "buy_after_fifth_card": "No card can be bought after the fifth.",
        "fifth_card_cannot_bust": "A fifth card cannot be bought on 11 or less, where it cannot bust.",
        "bet_too_small_to_buy": "At this table, that bet is too small to buy on.",
        "table_has_no_invite": "Only a private table has an invite.",
        "dealer_cannot_bet": "The dealer places no bet.",
        "no_earlier_bet": "There is no earlier bet of yours to repeat. Place one with /bet.",
        "no_bet_to_take_back": "There is no bet of yours to take back.",
        "no_stake_here": "There is no {action} at your own table: bets come straight from your bankroll.",
        "seats_are_by_bet": "There is no {action} at a drop-in table: a bet takes a seat for one round.",
        "no_round_to_void": "No round is running. Only a running round can be voided.",
        "cannot_kick_owner": "Nobody can be kicked from their own table.",
    },
    "stale_turn": {
        "turn_moved_on": "Turn {turn} is not the one awaited. Read the table again.",
        "turn_timed_out": "Your time ran out before this move arrived, and the table moved for you.",
        "round_moved_on": "You answered round {seen}, and the table is at round {round}.",
        "payment_cancelled": "The request with this Idempotency-Key was refused or cancelled, and is never played.",
        "round_not_running": "Round {round} is not running. Only a running round can be voided.",
        "status_changed": "The table has become {status} since this form was opened, so nothing was done.",
        "ban_changed": "This player's ban has begun, changed or ended since this form was opened, so nothing was done.",
        "name_changed": "The name has become {name} since this form was opened, so nothing was done.",
    },
    "betting_closed": {
        "round_running": "A round is running. Bet when the phase is `betting` again.",
    },
    "already_bet": {
        "bet_already_placed": "You have already bet {amount} on this round.",
    },
    "insufficient_funds": {
        "debit_exceeds_bankroll": "The bankroll of {username} holds only {available}.",
        "no_bankroll": "This app has its own currency, so its users play at @me and at drop-in tables.",
        "bankroll_too_small": "That takes {cost} and your bankroll is {available}, which is {short} short.",
        "stake_too_small": (
            "That takes {cost} and your stake is {available}, which is {short} short. Add to it with POST "
            "/api/v1/tables/{table}/top-up."
        ),
    },
    "dealer_cannot_cover": {
        "dealer_stake_too_small": "The dealer's stake cannot cover that. The most you can bet is {max}.",
        "dealer_cannot_cover_all": "The dealer cannot cover these bets together. Bet less, or add chips.",
        "no_dealer": 'Nobody is dealing. Wait for a player to join with "dealer": true.',
        "dealer_buy_in_too_small": "{field}: The dealer needs at least {min}, to cover a minimum bet from every seat.",
    },
    "table_closed": {
        "table_not_open": "This table is {status}: it takes no joins and no bets.",
        "takes_no_joins": "A hot-seat table takes no joins: its owner moves for every seat.",
        "paused_by_staff": "Staff have paused this table: {why}",
        "original_paused": "This table has the game of {like}, which is paused.",
        "maintenance": "The service is under maintenance, and takes no opening bets until that is over.",
        "parent_closed": "This table has the game of {like}, which is closed.",
        "new_season": "A new season is starting. Try again when the bankroll has been set, after any running round.",
        "table_deleted": "This table was deleted, so it stays closed.",
    },
    "limit_reached": {
        "app_player_limit": "This app may have {max} players. Ask the operator for more.",
        "season_limit": "At most {max} seasons can be started in 24 hours.",
        "refill_not_needed": (
            "A refill is for players with less than {below}. You have {worth}, chips in play included."
        ),
        "refill_already_taken": "You have had today's refill. The next can be had from 00:00 UTC.",
        "response_expired": "This request was carried out, but its answer is no longer kept.",
        "take_back_limit": "A seat can take back {max} bets from one deal to the next.",
        "top_up_limit": "A seat can be topped up {max} times from one deal to the next.",
        "round_event_limit": "This round has had {max} events. Try again when it is over.",
        "queue_full": "The table is full, and so is its queue of {max}. Try another.",
        "app_table_limit": "This app may have {max} tables. DELETE one, or ask the operator for more.",
        "practice_table_limit": (
            "You have {max} practice tables, which is the limit. GET /api/v1/tables?practice=true lists them; DELETE "
            'one, or close it with PATCH {{"status": "closed"}}.'
        ),
        "private_tables_per_day": "A player can open {max} private tables in 24 hours.",
        "private_table_limit": (
            "You have {max} private tables, which is the limit. GET /api/v1/tables?mine=true lists them; DELETE one "
            "to make room."
        ),
        "daily_cap": "You have won {max} from other players today, which is the cap. It lifts at 00:00 UTC.",
        "on_a_break": "You are on a break until {until}.",
        "own_max_bet": "Your max_bet is {max}, and raising it takes 24 hours.",
        "own_max_bet_until": "Your max_bet is {max} until {until}.",
        "loss_limit": (
            "Your {limit} is {max} in {period}, which leaves {left} with your live bets. This much fits only under a "
            "higher limit, which takes 24 hours, or once your live bets are won."
        ),
        "loss_limit_until": (
            "Your {limit} is {max} in {period}, which leaves {left} with your live bets. It lifts enough for this by "
            "{until}."
        ),
    },
    "too_large": {
        "body_too_large": "A request body is at most {max} bytes.",
        "headers_too_large": "A request's URL and headers are at most {max} bytes together.",
    },
    "idempotency_mismatch": {
        "key_reused": "This Idempotency-Key was used for a different request. Use a new key for each.",
    },
    "rate_limited": {
        "throttled": "{message}",
        "rate_limit": "The limit is {max} {what} a minute. Try again in {seconds} s.",
        "too_many_connections": "One {who} may have {max} {what} open at once. Close one.",
    },
    "server_error": {
        "server_failed": "The server failed, and has logged why. Try again or tell the operator.",
    },
    "busy": {
        "database_busy": "The database is busy or away. Try again, with the same Idempotency-Key if you sent one.",
        "too_many_streams": "This worker holds as many streams and long polls as it can. Try again.",
        "worker_not_ready": "No moves can be taken: the database takes no changes, or this worker is stuck.",
        "database_away": "The database is away.",
        "deadline_overdue": "A deadline is {seconds} s overdue. Is a clock running?",
        "disk_full": "The database's disk is full.",
        "standby_missing": "The synchronous standby is missing.",
        "odds_busy": "The odds of other rules are being worked out. Try again.",
        "overloaded": "Too many requests of this kind ({pool}) are waiting. Nothing was done; try again.",
        "database_read_only": "The database takes no changes at the moment. Nothing was done; try again.",
    },
}
CODE_BY_REASON = {reason: code for code, messages in MESSAGES.items() for reason in messages}


@cache
def param_names(reason: str) -> list[str]:
    parts = Formatter().parse(MESSAGES[CODE_BY_REASON[reason]][reason])
    return list(dict.fromkeys(name for _, name, _, _ in parts if name))
