// Calls to the runner. Their addresses are relative, so each carries the page's token.
import { byId } from "./dom.js";
import { decodeFrame } from "./frame.js";

const LARGEST_UPLOAD = 256 << 20;

export const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
let requests = 0;

// The kind is "cancelled", "closed", "exists", "refused", "failed" or "lost".
export class Refusal extends Error {
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

async function post(path, body) {
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  const isLost = !response || response.status === 403;
  if (isLost || path === "api/follow") byId("lost").hidden = !isLost;
  if (isLost) throw new Refusal({ kind: "lost", message: "The studio does not answer." });
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Refusal(
    isJson ? await response.json() : { kind: "refused", message: await response.text() },
  );
}

const ask = (name, fields) =>
  post(`api/${name}`, JSON.stringify({ tab, number: ++requests, ...fields }));

export const call = async (name, fields = {}) => (await ask(name, fields)).json();

export const callForFrame = async (fields) =>
  decodeFrame(await (await ask("frame", fields)).arrayBuffer());

// Saves a file in the studio's folder, and returns its name. `ifTaken` is "refuse", "replace" or
// "number".
export async function upload(name, contents, ifTaken) {
  const bytes = new Blob([contents]);
  if (bytes.size > LARGEST_UPLOAD) {
    const message = `${name} is over 256 MiB. Copy it to the studio's folder, and type its name.`;
    throw new Refusal({ kind: "refused", message });
  }
  const response = await post(`upload?${new URLSearchParams({ name, ifTaken })}`, bytes);
  return (await response.json()).name;
}

addEventListener("pagehide", () => navigator.sendBeacon("api/close", JSON.stringify({ tab })));
