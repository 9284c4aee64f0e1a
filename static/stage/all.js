// Presenting and embedding the panels.

export function showPresenting() {}

export function showEmbedding() {}
