-- A year of play by {players} players, in {rows} transfers and as many hands and bets. A third of the hands are
-- player 2's, a third are those of one player in a hundred, and the rest come for three rounds.
-- Nobody has played at `pitch` since the very start; `relaxed` is busy, but player 2 has not been back there.
-- Each round repeats one that big_ledger_samples has played. The sums follow from the hands; the ledger does not.
SET session_replication_role = replica;  -- skips the checks of foreign keys, which would double the time
SET work_mem = '256MB';
SET timezone = 'UTC';

CREATE TEMPORARY TABLE sample_round AS SELECT * FROM tables_round;
CREATE TEMPORARY TABLE sample AS
SELECT round AS sample, seat, player_id AS sample_player, cards, status, outcome, net,
    graded_hands, graded_net, decisions, mistakes, expected_net, mistakes_cost
FROM tables_hand JOIN tables_grade USING (round, player_id);

TRUNCATE accounts_transfer, accounts_account, accounts_policy, tables_hand, tables_bet, tables_round,
    tables_playertally, tables_daytally, tables_sums, tables_grade, tables_visit RESTART IDENTITY CASCADE;

INSERT INTO accounts_player (id, username, password, is_superuser, is_staff, is_active, is_bot, joined_at)
SELECT n, 'player' || n, '!', false, false, true, false, now() - interval '1 year'
FROM generate_series(6, {players} + 1) n;

UPDATE accounts_player SET has_limits = true WHERE id = 2;
INSERT INTO accounts_limits (player_id, loss_per_day, loss_per_week, max_bet, pending)
VALUES (2, 100000000, 100000000, 10000, '{{}}');

INSERT INTO accounts_policy (id, starting_bankroll, refill_enabled, refill_below, refill_to, open_registration)
VALUES (1, 100000, true, 200000, 300000, true);

CREATE TEMPORARY TABLE play AS
WITH seats AS (
    SELECT n, n / 4 + 1 AS round, n % 4 + 1 AS seat, n / 4 % (SELECT count(*) FROM sample_round) + 1 AS sample,
        date_trunc('milliseconds', now() - interval '365 days' * (1 - n / 4 * 4.0 / {rows})) AS at,
        CASE WHEN n < 400 THEN 'pitch' ELSE (ARRAY['classic', 'vegas', 'relaxed'])[1 + n / 4 % 3] END AS place,
        n / 36 * 4 + CASE WHEN n % 2 = 0 THEN 3 ELSE n / 4 % 3 END AS guest,
        {players} / 100 + 1 AS regulars
    FROM generate_series(0, {rows} - 1) n
)
SELECT *, (extract(epoch FROM at) * 1000)::bigint AS instant,
    CASE WHEN n % 2 = 0 AND (n < 1200 OR n / 4 % 3 < 2) THEN 2
        WHEN seat <= 2 THEN 3 + guest % regulars
        ELSE 3 + regulars + guest % ({players} - 1 - regulars) END AS player
FROM seats JOIN sample USING (sample, seat) ORDER BY n;
ANALYZE play;

INSERT INTO accounts_account (key, player_id, balance)
SELECT 'bankroll:' || n, n, 100000 FROM generate_series(2, {players} + 1) n;

INSERT INTO accounts_account (key, balance)
SELECT DISTINCT 'chips:' || place || ':' || player, 0 FROM play
UNION ALL SELECT 'house:' || id, 0 FROM tables_table;

INSERT INTO accounts_transfer (at, kind, source_id, target_id, amount, player_id, balance, "table", reference, reason)
SELECT at,
    CASE WHEN seat <= 2 THEN 'buy_in' ELSE 'hand' END,
    CASE WHEN seat <= 2 THEN 'bankroll:' || player ELSE 'house:' || place END,
    'chips:' || place || ':' || player,
    1000,
    CASE WHEN seat <= 2 THEN player END,
    CASE WHEN seat <= 2 THEN 100000 + n % 977 * 100 END,
    place,
    CASE WHEN seat > 2 THEN place || '/' || round || '/' || seat || '/hand/0' END,
    ''
FROM play;

INSERT INTO tables_hand
    (table_id, round, seat, kind, "index", player_id, name, practice, dealt_at, cards, bet, status, outcome, net)
SELECT place, round, seat, 'hand', 0, player, 'player' || player, false, at, cards, 1000, status, outcome, net
FROM play;

INSERT INTO tables_bet (table_id, round, seat, player_id, kind, amount, at)
SELECT place, round, seat, player, 'opening', 1000, at FROM play;

-- Logs are large, so only the 2,500 rounds before each place where a measured page begins have theirs.
INSERT INTO tables_round (table_id, number, rules, dealt_at, settled_at, void, dealer_cards, log, stage)
SELECT place, round, rules, at, at, false, dealer_cards,
    CASE WHEN n < 10000 OR EXISTS (
        SELECT FROM unnest(ARRAY[0, 269, 329]) days WHERE {rows} * (1 - days / 365.0) - n BETWEEN 0 AND 10000
    ) THEN log ELSE '[]' END,
    2
FROM play JOIN sample_round ON number = sample WHERE seat = 1 ORDER BY n;

INSERT INTO tables_playertally (table_id, player_id, hands, won, lost, pushed, blackjacks, wagered, net)
SELECT place, player, count(*), count(*) FILTER (WHERE net > 0), count(*) FILTER (WHERE net < 0),
    count(*) FILTER (WHERE net = 0), count(*) FILTER (WHERE status = 'blackjack'), 1000 * count(*), sum(net)
FROM play GROUP BY 1, 2 ORDER BY min(n);

INSERT INTO tables_daytally (table_id, day, terms, round, hands, wagered, house_net)
SELECT place, at::date, place, max(round), count(*), 1000 * count(*), -sum(net) FROM play GROUP BY 1, 2;

-- A settlement's rows have the money and the grader's the skill. They lie in the order of time, as they would.
INSERT INTO tables_sums (player_id, table_id, span, start, late, hands, won, lost, pushed, blackjacks, wagered, net,
    graded_hands, graded_net, decisions, mistakes, expected_net, mistakes_cost)
SELECT player, place, span, start, skill = 1,
    money * hands, money * won, money * lost, money * (hands - won - lost), money * blackjacks, money * hands * 1000,
    money * net, skill * hands, skill * net, skill * decisions, skill * mistakes, skill * expected, skill * cost
FROM (
    SELECT player, place, span, coalesce(instant - instant % nullif(span, 0), 0) AS start, min(n) AS first,
        count(*) AS hands, count(*) FILTER (WHERE net > 0) AS won, count(*) FILTER (WHERE net < 0) AS lost,
        count(*) FILTER (WHERE status = 'blackjack') AS blackjacks, sum(net)::bigint AS net,
        sum(decisions)::bigint AS decisions, sum(mistakes)::bigint AS mistakes,
        sum(expected_net) AS expected, sum(mistakes_cost) AS cost
    FROM play, unnest(ARRAY[900000, 86400000, 0]) span GROUP BY 1, 2, 3, 4
) sums, (VALUES (1, 0), (0, 1)) writer (money, skill)
WHERE span > 0 OR skill = 1 ORDER BY first;

INSERT INTO tables_grade (player_id, table_id, round, dealt_at,
    graded_hands, graded_net, decisions, mistakes, expected_net, mistakes_cost)
SELECT player, place, round, instant,
    count(*), sum(net), sum(decisions), sum(mistakes), sum(expected_net), sum(mistakes_cost)
FROM play GROUP BY 1, 2, 3, 4 ORDER BY round;

INSERT INTO tables_habit (player_id, kind, "row", up_card, played, best, times, cost)
SELECT player, kind, "row", up_card, played, best, sum(times), sum(cost)
FROM play JOIN sample_habit habit ON (habit.round, player_id) = (sample, sample_player) GROUP BY 1, 2, 3, 4, 5, 6;

INSERT INTO tables_visit (player_id, table_id, started_at, ended_at, bought_in, cashed_out, hands, wagered, net)
SELECT player, place, min(at), max(at), 10000, 10000 + sum(net), count(*), 1000 * count(*), sum(net)
FROM play GROUP BY player, place, n / 36 ORDER BY 3;

-- An idle own table for each player. They come last, since nobody has played at them.
INSERT INTO tables_table
    (id, variant, practice, listed, solo, owner_id, created_at, changed_at, state, name, status, version, events_since)
SELECT 'own--p' || n, variant, false, false, true, n, now(), now(), state, 'Playing alone', 'open', 0, NULL
FROM tables_table, generate_series(2, 1 + {players}) n WHERE id = 'classic';

DROP TABLE sample_habit;
ANALYZE;
