// The entry of a SCORM package or an exported website: one puzzle, and nothing cached by us.
import { startPage } from "./page.js";

document.body.classList.add("player-only");
startPage("puzzle", ["puzzle.txt"]);
