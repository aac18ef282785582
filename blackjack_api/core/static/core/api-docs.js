// The reference page. It calls the API as a program would: with the token given under Authorize, or as a visitor.

const spec = await (await fetch("/api/v1/schema")).json();

// A name can be registered once, so each reader gets another.
const { examples } = spec.paths["/api/v1/players"].post.requestBody.content["application/json"];
for (const { value } of Object.values(examples)) value.username += crypto.getRandomValues(new Uint32Array(1))[0];

// The browser may hold a player's or an operator's session, which must not stand in for a missing token.
const withoutCookies = (request) => ({ ...request, credentials: "omit" });
delete spec.components.securitySchemes.session;

// A reader has a seat at their own table from the start, and at a shared one only after a join. These need a shared one.
const SHARED_ONLY = ["join", "top_up", "leave", "kick", "renew_invite", "change_table", "delete_table"];
const operations = Object.values(spec.paths).flatMap(Object.values);

function prefillTable(id) {
  for (const { operationId, parameters = [] } of operations) {
    const table = parameters.find((each) => each.in === "path" && each.name === "id");
    if (table && !(id === "@me" && SHARED_ONLY.includes(operationId))) table.example = id;
  }
}

function followSeat(response) {
  const action = response.ok && response.url.match(/\/tables\/[^/]+\/(join|leave)(\?|$)/)?.[1];
  if (action) {
    prefillTable(action === "join" ? response.body.id : "@me");
    window.ui.specActions.updateSpec(JSON.stringify(spec));
  }
  return response;
}

prefillTable("@me");
window.ui = SwaggerUIBundle({
  spec,
  dom_id: "#swagger-ui",
  deepLinking: true,
  persistAuthorization: true,
  validatorUrl: null,
  requestInterceptor: withoutCookies,
  responseInterceptor: followSeat,
});
