/** Gives Node an empty `localStorage`, which is full at `quota.size` characters. */
export function storage() {
  const items = new Map<string, string>();
  const quota = { size: Infinity };
  const used = () => [...items].reduce((sum, [key, text]) => sum + key.length + text.length, 0);
  const localStorage = {
    getItem: (key: string) => items.get(key) ?? null,
    setItem(key: string, value: string) {
      const growth = value.length - (items.get(key)?.length ?? -key.length);
      if (quota.size < Infinity && growth > 0 && used() + growth > quota.size) {
        throw new Error("storage is full");
      }
      items.set(key, value);
    },
    removeItem: (key: string) => void items.delete(key),
  };
  // `Object.keys` of the real one lists its items.
  const listing = new Proxy(localStorage, {
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  });
  Object.assign(globalThis, { localStorage: listing });
  return { items, localStorage, quota, used };
}
