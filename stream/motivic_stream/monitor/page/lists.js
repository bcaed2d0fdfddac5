// Fills a list of the live page, and leaves it alone for as long as it would look the same.

const shown = new WeakMap();

/** `build` makes each item's node. Whatever had the focus keeps it, or else its successor does. */
export function showList(list, items, build) {
  const text = JSON.stringify(items);
  if (shown.get(list) === text) return;
  shown.set(list, text);
  const focusable = () => [...list.querySelectorAll("a, button")];
  const focused = document.activeElement;
  const place = list.contains(focused) ? focusable().indexOf(focused) : -1;
  list.replaceChildren(...items.map(build));
  if (place < 0) return;
  const next = focused.isConnected ? focused : (focusable()[place] ?? focusable().at(-1));
  next?.focus({ preventScroll: true });
}
