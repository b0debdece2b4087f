// Builds the page's elements. A string only ever becomes a text node.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} with the id ${id}`);
  }
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function button(label, act, className = "") {
  const made = element("button", className, label);
  made.addEventListener("click", act);
  return made;
}

/** @param {string[]} titles */
export function tableHead(titles) {
  return element("thead", "", element("tr", "", ...titles.map((title) => element("th", "", title))));
}

/**
 * Returns a count with its noun, such as "1,200 lines".
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, several = one + "s") {
  return `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
}

/**
 * Shortens a text that would take the browser long to lay out.
 * @param {string} text
 */
export function clipped(text, longest = 2000) {
  return text.length <= longest ? text : `${text.slice(0, longest)}… (${counted(text.length - longest, "more character")})`;
}

/**
 * Returns a table with its first rows, and a button that adds more. Laying out all the rows of a large answer would freeze the page.
 * @template Item
 * @param {HTMLTableElement} table
 * @param {Item[]} items
 * @param {(item: Item) => HTMLTableRowElement} rowOf
 */
export function inBatches(table, items, rowOf) {
  const batch = 500;
  const body = table.createTBody();
  const more = button("", addBatch, "more");
  function addBatch() {
    body.append(...items.slice(body.rows.length, body.rows.length + batch).map(rowOf));
    const left = items.length - body.rows.length;
    more.textContent = `Show more (${counted(left, "row")} left)`;
    more.hidden = left === 0;
  }
  addBatch();
  return [table, more];
}
