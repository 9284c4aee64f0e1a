// Sending a file to the server.

import { api } from "../base/api.js";

/** Fields that are null or undefined are left out, and a list repeats its field. @param {File} file @param {Json} [fields] */
export function fileForm(file, fields = {}) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const each of [value ?? []].flat()) form.append(name, String(each));
  }
  form.append("file", file);
  return form;
}

/**
 * Resolves to the upload, or rejects with an ApiError that names the cause.
 * @param {File} file
 * @param {Json} [fields] The `format`, and overrides of how it is read.
 * @returns {Promise<Json>}
 */
export const sendFile = (file, fields) => api("POST", "/datasets", fileForm(file, fields));
