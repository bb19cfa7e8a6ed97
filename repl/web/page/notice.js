// The bar under the header, for what concerns the page and not the shell.

import { button, byId, element } from "./dom.js";

const noticeBar = byId("notice", HTMLElement);

/** @param {...(Node | string)} content */
export function notify(...content) {
  noticeBar.replaceChildren(element("p", "", ...content), button("quiet", dismissNotice, "Close"));
}

export function dismissNotice() {
  noticeBar.replaceChildren();
}
