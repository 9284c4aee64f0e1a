// The playground: wires the store to the server, the address bar, the controls and the panels.

import { api, pause } from "./base/api.js";
import { byId, setText } from "./base/dom.js";
import { showDiagnosis } from "./controls/diagnosis.js";
import { showNotices } from "./controls/notices.js";
import { showSharing } from "./controls/share.js";
import { showSidebar } from "./controls/sidebar.js";
import { showTransport } from "./controls/transport.js";
import { noticeDragging } from "./draw/drag.js";
import "./kinds/all.js";
import { showBoard, whatPanelsNeed } from "./panels/board.js";
import { followAddress } from "./state/address.js";
import { keepMomentCurrent } from "./state/moments.js";
import { useUpload } from "./state/own-data.js";
import { patiently } from "./state/patience.js";
import { startPlayer } from "./state/player.js";
import { keepResultsCurrent } from "./state/results.js";
import { redraw, state } from "./state/store.js";
import { followUnfinishedRuns } from "./state/stream.js";
import { showSweeping } from "./sweeps/dialog.js";
import { showUploads } from "./uploads/dialog.js";

async function engineReady() {
  while ((await patiently(() => api("GET", "/health"))).status !== "ready") {
    setText(
      byId("waiting"),
      "The engine is compiling. The first time, that takes about fifteen seconds; the page will go on by itself.",
    );
    await pause(200);
  }
}

startPlayer();
showNotices();
showTransport();
showSharing();
showSweeping();
showSidebar();
showUploads(useUpload);
showDiagnosis();
showBoard();
noticeDragging();
addEventListener("themechange", redraw);

[state.catalog] = await Promise.all([patiently(() => api("GET", "/catalog")), engineReady()]);
keepResultsCurrent();
keepMomentCurrent(whatPanelsNeed);
followUnfinishedRuns();
await followAddress();
