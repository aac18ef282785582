// Plays at a drop-in table from another origin. Moves go with a minted token, and the table comes by a stream ticket.

const MOVES = {
  bet: ["Bet 10", { amount: 10 }],
  hit: ["Hit"],
  stand: ["Stand"],
  double: ["Double"],
  split: ["Split"],
  insurance: ["No insurance", { take: false }],
};
const element = (id) => document.getElementById(id);
let access; // {api, table, token}, from our own server

async function post(route, body = {}) {
  const response = await fetch(`${access.api}/tables/${access.table}/${route}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${access.token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

function moveButton(action, view) {
  const [label, body] = MOVES[action];
  const button = Object.assign(document.createElement("button"), { textContent: label });
  button.onclick = () => {
    element("error").textContent = "";
    // With the turn's id, a double click cannot draw two cards. The stream shows what the move did.
    post(action, { ...body, turn: view.turn?.id }).catch((error) => (element("error").textContent = error.message));
  };
  return button;
}

function showCards(dealer, hands) {
  const written = (cards) => cards.map((card) => card ?? "back").join(",");
  const parts = [["dealer", written(dealer)], ...hands.map((hand) => ["hand", written(hand.cards)])];
  const shown = parts.filter(([, cards]) => cards);
  element("cards").hidden = !shown.length;
  element("cards").alt = shown.map((part) => part.join(" ")).join("; ");
  if (shown.length) element("cards").src = `${access.api}/cards/hands.png?${new URLSearchParams(shown)}`;
}

function statusOf({ you, phase, turn }) {
  if (phase !== "betting") return you.actions.length ? "Your turn." : `Waiting for seat ${turn?.seat ?? "…"}.`;
  if (you.seat) return "Waiting for other bets.";
  return you.last_result ? `Your last round: ${you.last_result.net}.` : "Place your bet.";
}

function show(view) {
  const result = view.phase === "betting" && view.you.last_result;
  if (result) showCards(result.dealer_cards, result.hands);
  else showCards(view.dealer.cards, view.seats.flatMap((seat) => seat.hands));
  element("status").textContent = statusOf(view);
  element("moves").replaceChildren(...view.you.actions.filter((each) => each in MOVES).map((each) => moveButton(each, view)));
}

function connectLater() {
  element("status").textContent = "Connecting…";
  setTimeout(connect, 2000);
}

async function connect() {
  try {
    access = await (await fetch("/token", { method: "POST" })).json();
    const stream = new EventSource(`${(await post("stream-ticket")).url}&views=true`);
    stream.addEventListener("snapshot", (event) => show(JSON.parse(event.data)));
    // An EventSource reopens by itself. It gives up only when it is refused, as it is once the token has expired.
    stream.onerror = () => stream.readyState === EventSource.CLOSED && connectLater();
  } catch {
    connectLater();
  }
}

connect();
