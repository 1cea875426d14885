// The admin API. Addresses are relative, so that the page works under a proxy's prefix.
import { Notice, Prose } from "./parts.js";
import { html, useEffect, useState } from "./view.js";

const KEY = `rolecast admin key ${location.pathname}`;
const TIMEOUT_MS = 60_000;
const refreshes = new EventTarget();

export const storedKey = () => sessionStorage.getItem(KEY);
export const storeKey = (key) => (key ? sessionStorage.setItem(KEY, key) : sessionStorage.removeItem(KEY));
export const refresh = () => refreshes.dispatchEvent(new Event("refresh"));
export const gatewayUrl = () => new URL(".", location.href).href;

document.addEventListener("visibilitychange", refresh);

/** `query` holds pairs of a name and a value. Those with no value are left out. */
export function agentPath(agent, rest = "", query = []) {
  const search = new URLSearchParams(query.filter(([, value]) => value)).toString();
  return `agents/${encodeURIComponent(agent)}${rest}${search && `?${search}`}`;
}

/** Throws an error whose `status` is 0 if the gateway itself did not answer. */
export async function request(path, { body, key = storedKey() } = {}) {
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  const options = { headers, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS), ...sending };
  const reply = await fetch(`api/${path}`, options).catch(() => null);
  const value = await reply?.json().catch(() => undefined);
  if (reply?.ok && value !== undefined) return value;
  const message = value?.error?.message;
  if (message) throw Object.assign(new Error(message), { status: reply.status });
  const silence = reply ? `The reply was HTTP ${reply.status}, with no reason given.` : "The gateway does not answer.";
  throw Object.assign(new Error(silence), { status: 0 });
}

/** Polls while the tab shows, and at once when `since` changes. The last data stays until newer comes. */
export function useData(path, everySeconds, since) {
  const [state, setState] = useState({});
  useEffect(() => {
    let timer;
    let latest = 0;
    async function load() {
      const turn = ++latest;
      clearTimeout(timer);
      const found = await request(path).then(
        (data) => ({ data, error: null }),
        (error) => ({ error }),
      );
      if (turn !== latest) return;
      setState((before) => ({ ...before, ...found }));
      timer = setTimeout(poll, 1000 * (found.error?.status === 0 ? Math.min(5, everySeconds) : everySeconds));
    }
    const poll = () => document.hidden || load();
    load();
    refreshes.addEventListener("refresh", poll);
    return () => {
      latest++;
      clearTimeout(timer);
      refreshes.removeEventListener("refresh", poll);
    };
  }, [path, since]);
  return state;
}

/** Shows `children(data)`. A gateway that is down is announced once, at the top of the page, and not here. */
export function Loaded({ from: { data, error }, what, children }) {
  const failure =
    error &&
    (error.status || !data) &&
    html`<${Notice} tone="bad" title="Cannot load ${what}"><${Prose} text=${error.message} /><//>`;
  const waiting = !error && html`<p class="loading wide">Loading ${what}…</p>`;
  return html`${failure || null}${data ? children(data) : waiting}`;
}
