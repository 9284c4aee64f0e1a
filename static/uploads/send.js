// Sending a file to the server.

import { ApiError, api } from "../base/api.js";

export const MAX_UPLOAD_MIB = 64;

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
export async function sendFile(file, fields) {
  // The server would refuse it before it has all arrived, and a browser reports that as a broken connection.
  if (file.size > MAX_UPLOAD_MIB * 2 ** 20) throw new ApiError(`An upload may be at most ${MAX_UPLOAD_MIB} MiB.`, 413);
  return api("POST", "/datasets", fileForm(file, fields));
}

/** Makes a new upload of an earlier one's file. @param {string} id @param {Json} fields */
export async function resendFile(id, fields) {
  const { name } = await api("GET", `/datasets/${id}`);
  return sendFile(new File([await api("GET", `/datasets/${id}/file`)], name), fields);
}
