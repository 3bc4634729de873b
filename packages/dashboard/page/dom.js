// Builds and updates elements. Text only ever becomes a text node, so no id or note can become markup.

/** @typedef {Node | string | false | undefined} Child */

const SVG_TAGS = ['svg', 'rect', 'title']

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 */
export function byId(id) {
  return /** @type {T} */ (document.getElementById(id))
}

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = SVG_TAGS.includes(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) made.setAttribute(name, String(value))
  }
  made.append(...nodesOf(children))
  return made
}

/**
 * @param {() => unknown} onclick
 * @param {Parameters<typeof element>[1]} attributes
 * @param {Child[]} children
 */
export function button(onclick, attributes, ...children) {
  return Object.assign(element('button', { type: 'button', ...attributes }, ...children), { onclick })
}

/**
 * Makes the content of `parent` like `children`, and keeps the nodes that it can, so that a refresh takes away
 * no focus, selection or half-made click. An element with a `data-key` is kept only for the same key.
 *
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement)
  patchChildren(parent, nodesOf(children))
  // Moving an element takes its focus away.
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true })
}

/** @param {Child[]} children */
function nodesOf(children) {
  return children.flatMap((child) => (typeof child === 'string' ? new Text(child) : child || []))
}

/** @param {Node} node */
const identityOf = (node) => `${node.nodeName} ${/** @type {HTMLElement} */ (node).dataset?.key}`

/**
 * @param {Node} parent
 * @param {Node[]} wanted
 */
function patchChildren(parent, wanted) {
  const spare = [...parent.childNodes]
  const nodes = wanted.map((next) => {
    const at = spare.findIndex((node) => identityOf(node) === identityOf(next))
    return at < 0 ? next : patch(/** @type {Node} */ (spare.splice(at, 1)[0]), next)
  })
  for (const node of spare) node.remove()
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null)
  })
}

/**
 * @param {Node} node
 * @param {Node} next
 */
function patch(node, next) {
  if (node instanceof Element && next instanceof Element) {
    for (const name of node.getAttributeNames()) if (!next.hasAttribute(name)) node.removeAttribute(name)
    for (const { name, value } of next.attributes) node.setAttribute(name, value)
    if (node instanceof HTMLElement && next instanceof HTMLElement) node.onclick = next.onclick
    patchChildren(node, [...next.childNodes])
  } else if (node.nodeValue !== next.nodeValue) {
    node.nodeValue = next.nodeValue
  }
  return node
}
