import json
import re

import pytest

from tables.odds.strategy import Strategy
from tables.simulator.plan import INSURANCE_ROW, IndexPlay
from tables.simulator.reading.betting import parse_ramp, parse_tags
from tables.simulator.reading.charts import read_strategy
from tables.simulator.reading.indices import read_indices
from tests.support.servers import ROOT

SHEET = (ROOT / "examples/chart.csv").read_text()


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return str(tmp_path / "file")

    return saved


def test_a_sheet_and_the_odds_json_give_the_same_chart(saved):
    chart = read_strategy(saved(SHEET)).chart
    assert (chart["hard"]["5"]["A"], chart["hard"]["11"]["T"], chart["hard"]["21"]["2"]) == ("H", "DH", "S")
    assert (chart["soft"]["18"]["3"], chart["pairs"]["8"]["A"], chart["pairs"]["5"]["9"]) == ("DS", "PH", "DH")
    assert read_strategy(saved(json.dumps(chart))) == Strategy(chart)
    odds = {"house_edge": 0.4, "chart": chart, "charts": {"free": chart}}
    assert read_strategy(saved(json.dumps(odds))) == Strategy(chart, {"free": chart})
    by_kind = [",".join([kind, row, *cells.values()]) for kind in chart for row, cells in chart[kind].items()]
    assert read_strategy(saved("\n".join(["kind,hand,2,3,4,5,6,7,8,9,T,A", *by_kind]))).chart == chart


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SHEET.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (SHEET.replace(",", "\t"), "utf-16"),
        ("Stratégie,,,\n\n" + SHEET.lower() + ",,,\nH,hit\n", "cp1252"),
        (SHEET.replace("A7", '"A,7"').replace(",P", ", Split").replace("\n", ",,\n"), "utf-8"),
    ],
    ids=["semicolons", "tabs", "title and legend", "words"],
)
def test_sheets_are_read_as_they_are_saved(saved, text, encoding):
    assert read_strategy(saved(text, encoding)) == read_strategy(saved(SHEET))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("12,H,H", "12,H,X", 'Line 6, hard 12 against 3: "X" is no move'),
        ("12,H,H", "12,H,", "Line 6, hard 12 against 3: The cell is empty"),
        ("12,H,H", "12,P,H", "Line 6, hard 12 against 2: Only a pair"),
        ("12,H,H", "11,H,H", "Line 6, hard 11: It was given before"),
        ("13-14", "13", "The chart has no row for hard 14"),
        ("8 or less", "04-Aug", 'Line 2: "04-Aug" is no hand'),
        ("pair 8", "8,8", "A hand with a comma needs quotes"),
        (",10,A", ",10", "Line 1: The header has no column for the dealer's A"),
        (SHEET, "", "No line names the dealer's cards"),
        (SHEET, "PK\x03\x04", "Save the sheet as CSV"),
        (SHEET, '{"chart": {"hard": {"16": {"2": 5}}}}', 'hard 16 against 2: "5" is no move'),
        (SHEET, '{"chart": ', "not valid JSON"),
    ],
    ids=lambda text: text[:12],
)
def test_a_faulty_cell_is_named(saved, old, new, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read_strategy(saved(SHEET.replace(old, new)))


def test_index_files(saved):
    text = "hand;dealer;move;count\r\nInsurance;A;take;≥ +3\n\n# soft\nA8;6;D;>0;a note\n10-10;K;stand;<=-1"
    assert read_indices(saved(text, "utf-8-sig")) == (
        IndexPlay(INSURANCE_ROW, "A", "take", 3),
        IndexPlay(("soft", "19"), "6", "double", 1),
        IndexPlay(("pairs", "T"), "T", "stand", 0, below=True),
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("16,T,stand,0", "no condition"),
        ("16,T,stand,>=1,5", "5 cells"),
        ("16,T,stand,>=1.5", "whole number"),
        ("16 T stand >=0", "1 cells"),
        ("16,X,stand,>=0", "no card"),
        ("16,T,split,>=0", "Only a pair"),
        ("23,T,hit,>=0", "no hand"),
    ],
)
def test_a_faulty_play_is_named(saved, line, message):
    with pytest.raises(ValueError, match=f"^Line 1: .*{message}"):
        read_indices(saved(f"{line}\n15,T,stand,>=4"))


def test_tags_and_ramps_as_people_type_them():
    assert parse_tags("HiLo") == parse_tags("[\u22121, +1, 1, 1, 1, 1, 0, 0, 0, -1]")
    assert parse_tags("Omega II") == parse_tags("omega-2")
    assert parse_ramp("+2 : 4; -1:2,") == ((-1, 2), (2, 4))


HEADER = "Hand,2,3,4,5,6,7,8,9,10,A"
NO_SURRENDER = SHEET.replace("RH", "H")


@pytest.mark.parametrize(
    "text",
    [
        SHEET.replace(HEADER, "Player,Two,Three,Four,Five,Six,Seven,Eight,Nine,Ten,Ace"),
        SHEET.replace(HEADER, ",vs 2,vs 3,vs 4,vs 5,vs 6,dealer_7,Dealer 8,9,10/J/Q/K,A/11"),
        SHEET.replace("Hand,", ""),
        SHEET.replace("RH", "Sr").replace(",DS", ",double down/stand").replace(",D,", ",DoubleOrHit,"),
        SHEET.replace("RH", "Surrender if allowed otherwise hit").replace(",P", ",SP").replace(",S,", ",Stay,"),
        SHEET.replace("8 or less", "2" + ",H" * 10 + "\n3" + ",H" * 10 + "\n<9").replace("17+", "17 or higher"),
        SHEET.replace("pair A", "1111").replace("pair T", "Tens").replace("pair 8", "8s").replace("pair 9", "[9 9]"),
        SHEET.replace("A7", "Ace-Seven").replace("A6", "17S").replace("A8", "A8-A10").replace("A2", "soft_13"),
        "6 decks - dealer stands on soft 17\nLate surrender\nSplit any pair up to four hands\n" + SHEET,
        SHEET + "Key:,H,Hit\nS,Stand,D,Double\n",
        "\n".join(f"| {line.replace(',', ' | ')} |" for line in SHEET.replace("A\n", "A\n---,---\n", 1).splitlines()),
        NO_SURRENDER + "Surrender,2,3,4,5,6,7,8,9,10,A\n16,,,,,,,,R,R,R\n15,,,,,,,,,SUR,\n14,,,,,,,,,,\n",
        NO_SURRENDER + "Late surrender\n16,N,N,N,N,N,N,N,Y,Y,Y\n15,N,N,N,N,N,N,N,N,Y,N\n",
        NO_SURRENDER + "16,,,,,,,,R,R,R\n15,,,,,,,,,R\n",
    ],
    ids=lambda text: "",
)
def test_the_spellings_of_public_charts(saved, text):
    assert read_strategy(saved(text)) == read_strategy(saved(SHEET))


@pytest.mark.parametrize(("double_after_split", "cell"), [(True, "PH"), (False, "H")])
def test_y_n_splits_only_where_a_split_hand_may_double(saved, double_after_split, cell):
    file = saved(SHEET.replace("pair 2,P", "pair 2,Y/N"))
    assert read_strategy(file, double_after_split=double_after_split).chart["pairs"]["2"]["2"] == cell


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHEET + "sixteen,,,,,,,,,R,R", 'Line 28: "sixteen" is no hand'),
        (SHEET + ",H" * 10, 'Line 28: "" is no hand'),
        (SHEET + "18,,,,,,,,,,H", "Line 28, hard 18 against 2: The cell is empty"),
        ("18" + ",H" * 10 + "\n" + SHEET, "Line 1: This row comes before the dealer's cards"),
        (f"{HEADER},K\n16" + ",S" * 10 + ",H", "Line 2, hard 16 against T: It is given twice"),
        ('{"hard": {}, "soft": {}, "doubles": {}}', 'has the keys hard, soft and pairs.*This one has "doubles"'),
        ('{"hard": {"16": {"12": "H"}}}', 'hard 16: "12" is no card'),
    ],
    ids=lambda text: text[-12:],
)
def test_no_row_or_key_is_dropped(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_strategy(saved(text))


def test_json_with_other_names_for_its_keys_and_a_table_of_surrenders(saved):
    chart = read_strategy(saved(NO_SURRENDER)).chart
    marks = {"16": {"9": "R", "10": True, "A": "surrender"}, "15": {"10": "R", "A": False}}
    parts = {"hard_totals": chart["hard"], "softTotals": chart["soft"], "splits": chart["pairs"], "surrender": marks}
    assert read_strategy(saved(json.dumps({"title": "Mine", "strategy": parts}))) == read_strategy(saved(SHEET))


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Upcard,Index,Play\nInsurance,Ace,+3,Insure\n16,Ten,0,Stand\n13,2,-1,Hit\nA8,6,1,Double down",
        "#,Play,Index,Basic,Deviation\n1,Insurance,3,No,Take\n2,16 vs. 10,0,H,S\n3,13 v 2,-1,S,H\n4,A8 vs 6,1,S,Ds",
        "Type,Total,Dealer,TC,Action\n,insurance,,3,yes\nhard,16,10,0,S\nhard,13,2,-1,H\nsoft,19,6,1,D",
        "Top 18 and Fab 4 (6 decks, stand on soft 17)\ninsurance,A,take,TC>=3\n16 vs T,stand,0+\n13,2,hit,-2 or less\n"
        "Soft totals\n19,6,double,1 or more",
    ],
    ids=["count first", "one cell for both", "a column for the kind", "titles"],
)
def test_the_spellings_of_public_index_tables(saved, text):
    plain = "insurance,A,take,>=3\n16,T,stand,>=0\n13,2,hit,<-1\nA8,6,double,>=1"
    assert read_indices(saved(text)) == read_indices(saved(plain))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sixteen,ten,stand,zero\n15,T,stand,>=4", 'Line 1: "sixteen" is no hand'),
        ("Hand,Dealer,Index,Play,Side\n16,T,0,stand,below", 'Line 2: Column 5 has "below"'),
        ("#REF!,T,stand,>=0\n15,T,stand,>=4", 'Line 1: "#REF!" is no hand'),
        ("18,2,double,>=1,soft", "Line 1: It has 5 cells"),
    ],
)
def test_no_part_of_an_index_play_is_dropped(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_indices(saved(text))


@pytest.mark.parametrize("corner", ["Hand,", ",", ""])
@pytest.mark.parametrize("margin", [",", ",,"])
def test_empty_columns_left_of_a_chart_change_nothing(saved, corner, margin):
    shifted = "\r\n".join(margin + line for line in SHEET.replace("Hand,", corner).splitlines())
    assert read_strategy(saved(shifted)) == read_strategy(saved(SHEET))


def test_a_chart_whose_hands_were_erased_is_refused(saved):
    with pytest.raises(ValueError, match='Line 2: "" is no hand'):
        read_strategy(saved(re.sub("(?m)^[^,]*", "", SHEET)))
