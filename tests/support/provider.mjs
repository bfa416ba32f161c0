// npm's oidc-provider, with a new signing key at each start. Whatever is typed as the login is the
// user's address. It counts as verified unless the password is "unverified".
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";

const [folder, port, client_id, client_secret, redirect] = process.argv.slice(2);
const { default: Provider } = await import(pathToFileURL(`${folder}/node_modules/oidc-provider/lib/index.js`));
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
const unverified = new Set();
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id, client_secret, redirect_uris: [redirect] }],
  jwks: { keys: [{ ...key, kid: randomUUID() }] },
  claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["name"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } }, // whose pages load a font from elsewhere
  findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, email: id, email_verified: !unverified.has(id) }) }),
});
const answer = provider.callback();

createServer(async (request, response) => {
  const url = new URL(request.url, provider.issuer);
  if (!url.pathname.startsWith("/interaction")) return answer(request, response);
  const accountId = url.searchParams.get("login");
  if (!accountId) {
    response.setHeader("content-type", "text/html");
    return response.end('<link rel="icon" href="data:,"><form><input name="login"><input name="password"><button>Go</button></form>');
  }
  if (url.searchParams.get("password") === "unverified") unverified.add(accountId);
  const grant = new provider.Grant({ accountId, clientId: client_id });
  grant.addOIDCScope("openid email profile");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}).listen(Number(port), "127.0.0.1", () => console.log("ready"));
