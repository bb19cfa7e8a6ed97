// Keeps text in the browser or, if it keeps none, until the tab is closed.

/** @type {Map<string, string>} */
const unstored = new Map();

/** @param {string} name */
export function load(name) {
  try {
    return unstored.get(name) ?? localStorage.getItem(`scansh.${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {boolean} whether it will last
 */
export function save(name, text) {
  try {
    localStorage.setItem(`scansh.${name}`, text);
    unstored.delete(name);
    return true;
  } catch {
    unstored.set(name, text);
    return false;
  }
}
