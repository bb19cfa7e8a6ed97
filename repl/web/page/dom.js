// Builds elements from data. No text ever passes through the HTML parser.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} called ${id}`);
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
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => unknown} act
 * @param {...(Node | string)} label
 */
export function button(className, act, ...label) {
  const made = element("button", className, ...label);
  made.addEventListener("click", act);
  return made;
}

/**
 * @param {string} id of a button
 * @param {() => unknown} act
 */
export function onClick(id, act) {
  byId(id, HTMLButtonElement).addEventListener("click", act);
}

/** @param {Span[] | null | undefined} spans */
export function styled(spans) {
  const fragment = document.createDocumentFragment();
  for (const span of spans ?? []) {
    fragment.append(span.class ? element("span", span.class, span.text) : span.text);
  }
  return fragment;
}
