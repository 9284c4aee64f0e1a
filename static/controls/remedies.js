// The remedies for overfitting.

import { section } from "./widgets.js";

export const remedyControls = () => section("Against overfitting");
