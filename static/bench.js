// What every page with live panels does: it wires the store to the server, the panels and the timeline.

import { api, pause } from "./base/api.js";
import { byId, setText } from "./base/dom.js";
import { showNotices } from "./controls/notices.js";
import { showTransport } from "./controls/transport.js";
import { noticeDragging } from "./draw/drag.js";
import "./kinds/all.js";
import { showBoard, whatPanelsNeed } from "./panels/board.js";
import { showPresenting } from "./stage/all.js";
import { keepMomentCurrent } from "./state/moments.js";
import { patiently } from "./state/patience.js";
import { startPlayer } from "./state/player.js";
import { keepResultsCurrent } from "./state/results.js";
import { redraw, state } from "./state/store.js";
import { followUnfinishedRuns } from "./state/stream.js";

async function engineReady() {
  while ((await patiently(() => api("GET", "/health"))).status !== "ready") {
    setText(
      byId("waiting"),
      "The engine is compiling. The first time, that takes about twenty seconds; the page will go on by itself.",
    );
    await pause(200);
  }
}

/** Returns once specs can be put into the store. @param {() => void} showOwn Sets up the page's own controls. */
export async function startBench(showOwn) {
  startPlayer();
  showNotices();
  showTransport();
  showOwn();
  showBoard();
  showPresenting();
  noticeDragging();
  addEventListener("themechange", redraw);

  [state.catalog] = await Promise.all([patiently(() => api("GET", "/catalog")), engineReady()]);
  keepResultsCurrent();
  keepMomentCurrent(whatPanelsNeed);
  followUnfinishedRuns();
}
