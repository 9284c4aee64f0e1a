// The playground.

import { startBench } from "./bench.js";
import { showDiagnosis } from "./controls/diagnosis.js";
import { pointToLessons } from "./controls/first-visit.js";
import { showSharing } from "./controls/share.js";
import { showSidebar } from "./controls/sidebar.js";
import { showExports } from "./exports/dialog.js";
import { showEmbedding } from "./stage/all.js";
import { followAddress } from "./state/address.js";
import { useUpload } from "./state/own-data.js";
import { showSweeping } from "./sweeps/dialog.js";
import { showUploads } from "./uploads/dialog.js";

await startBench(() => {
  pointToLessons();
  showSharing();
  showSweeping();
  showExports();
  showEmbedding();
  showSidebar();
  showUploads(useUpload);
  showDiagnosis();
});
await followAddress();
