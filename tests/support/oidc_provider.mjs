// A real OpenID Connect provider on loopback. Any name signs in, with any password.
// Usage: node oidc_provider.mjs REDIRECT_URI. It prints its issuer.

import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: "blackjack", client_secret: "a secret", redirect_uris: [process.argv[2]] }],
    // The mail address is sent without being asked for, as some providers do.
    claims: { profile: ["preferred_username", "family_name", "email"] },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, preferred_username: sub.split("/")[0], family_name: "Surname", email: "someone@example.org" }),
    }),
  });
  server.on("request", provider.callback());
  console.log(issuer);
});
