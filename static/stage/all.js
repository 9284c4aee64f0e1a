// Presenting and embedding the panels.

export { showEmbedding } from "./embedding.js";
export { showPresenting } from "./presenting.js";
