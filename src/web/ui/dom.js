/* Text reaches the page only as text nodes; the Content-Security-Policy refuses anything else. */

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => element(id, HTMLElement);

/** Leaves equal text alone, which keeps a selection and spares a screen reader.
 * @param {string} id
 * @param {string} text */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @param {string} text
 * @param {number} most */
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** @param {string} id
 * @param {() => unknown} react */
export const onClick = (id, react) => byId(id).addEventListener("click", () => react());

/** @param {string} tag
 * @param {...(string | Node)} children */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Leaves equal options alone, as replacing them would close an open list.
 * @param {HTMLSelectElement} select
 * @param {[label: string, value: string][]} options
 * @param {string} value */
export function setOptions(select, options, value) {
  const present = [...select.options].map((option) => [option.text, option.value]);
  if (String(present) !== String(options))
    select.replaceChildren(...options.map((option) => new Option(...option)));
  if (select.value !== value) select.value = value;
}
