// Starts the page. The shell, in Go, decides all that is shown. These scripts only draw it.

import { onClick } from "./dom.js";
import { startEditor } from "./editor.js";
import { startGuide } from "./guide.js";
import { startLessons } from "./lessons.js";
import { startLinks } from "./links.js";
import { dismissNotice, notify } from "./notice.js";
import { startPicture } from "./picture.js";
import { startPrompt } from "./prompt.js";
import { begin } from "./screens.js";
import { onUpdate, stop } from "./session.js";
import { showOutput } from "./transcript.js";

onUpdate(showOutput);
onUpdate(({ problem, cleared }) => {
  if (problem) {
    notify(`That did not work: ${problem}.`);
  } else if (cleared) {
    dismissNotice();
  }
});
startGuide();
startEditor();
startPrompt();
startPicture();
startLessons();
onClick("begin", begin);
onClick("stop", stop);
document.addEventListener("keydown", ({ key, ctrlKey }) => {
  if (key === "Escape" || (ctrlKey && key === "c" && getSelection()?.isCollapsed)) {
    stop();
  }
});
startLinks().catch((error) => notify(`This page needs a recent browser, with WebAssembly allowed. ${error}`));
