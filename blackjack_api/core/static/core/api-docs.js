// The reference page. It calls the API as a program would: with the token given under Authorize, or as a visitor.

const spec = await (await fetch("/api/v1/schema")).json();

// A name can be registered once, so each reader gets another.
const { examples } = spec.paths["/api/v1/players"].post.requestBody.content["application/json"];
for (const { value } of Object.values(examples)) value.username += crypto.getRandomValues(new Uint32Array(1))[0];

// The browser may hold a player's or an operator's session, which must not stand in for a missing token.
const withoutCookies = (request) => ({ ...request, credentials: "omit" });
delete spec.components.securitySchemes.session;

window.ui = SwaggerUIBundle({
  spec,
  dom_id: "#swagger-ui",
  deepLinking: true,
  persistAuthorization: true,
  validatorUrl: null,
  requestInterceptor: withoutCookies,
});
