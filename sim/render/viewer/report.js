// The start of a report that is one file, with its film inside it.

import { Viewer } from "./viewer.js";

const viewer = new Viewer(JSON.parse(document.getElementById("film").textContent));
document.body.append(viewer.element);
viewer.element.focus();
