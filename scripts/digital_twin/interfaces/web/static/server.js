import { dropKey, key } from "./key.js";

export const get = (route, query = {}) => request(`${route}?${new URLSearchParams(query)}`, {});

export const post = (route, body = {}) =>
  request(route, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });

export const send = (route, query, file) => request(`${route}?${new URLSearchParams(query)}`, { method: "POST", body: file });

const LOCKED = "This tab has no key to your twin. Open the whole address that twin serve printed.";

async function request(route, options) {
  const token = await key();
  if (!token) throw new Error(LOCKED);
  const headers = { ...options.headers, Authorization: `Bearer ${token}` };
  const response = await fetch(`/page/${route}`, { ...options, headers }).catch(() => {
    throw new Error("Your twin is not answering. Run `twin serve` again, and open the address that it prints.");
  });
  if (response.status === 401) {
    dropKey();
    throw new Error(LOCKED);
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The server answered ${response.status}.`);
  return answer;
}
