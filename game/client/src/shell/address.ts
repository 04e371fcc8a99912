/** What a page keeps in its address and its history entry, so that a reload and Back return to it. */

import { isObject } from "./storage.ts";

export const addressQuery = () => new URLSearchParams(location.search);

/** Sets these parameters, and removes those that are undefined, without a new step for Back. */
export function amendAddress(parameters: Record<string, string | number | boolean | undefined>) {
  const query = addressQuery();
  for (const [name, value] of Object.entries(parameters)) {
    if (value === undefined) query.delete(name);
    else query.set(name, String(value));
  }
  const search = readable(query.toString());
  const url = `${location.pathname}${search && "?"}${search}${location.hash}`;
  history.replaceState(history.state, "", url);
}

/** Colons and slashes are legal in a query, and a shared link reads better with them. */
export const readable = (encoded: string) => encoded.replace(/%3A|%2F/g, decodeURIComponent);

/** Keeps text with this history entry. Unlike the address, it is not part of a shared link. */
export function remember(name: string, text: string): void {
  history.replaceState({ ...(isObject(history.state) && history.state), [name]: text }, "");
}

export function recall(name: string): string | undefined {
  const text = isObject(history.state) ? history.state[name] : undefined;
  return typeof text === "string" ? text : undefined;
}

/** Whether Back would stay on this site. An older browser knows only that there may be a way back. */
export const canGoBack = () =>
  (window as { navigation?: { canGoBack: boolean } }).navigation?.canGoBack ?? history.length > 1;

/** Undefined if the parameter is absent or is anything but digits. */
export function wholeNumber(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
