// Taking the selected run elsewhere.

export function showExports() {}
