// XMLHttpRequest, because Safari 12.0 cannot abort a fetch, and a stalled one would hang for minutes.

import { tr } from "../lib/language.js";

const TIMEOUT_MS = 4000;
const UPLOAD_TIMEOUT_MS = 60000;

/** `status` is the hub's answer, or 0 if there was none. */
const failure = (status, message, code) => Object.assign(new Error(message), { status, code });

export const noAnswer = () => failure(0, tr("The hub did not answer. Check the Wi-Fi, then try again."));

/** `body` is sent as JSON, unless it is a Blob. */
export function request(method, path, body) {
  const isUpload = body instanceof Blob;
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(method, path);
    xhr.responseType = "json";
    xhr.timeout = isUpload ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS;
    xhr.onload = () => {
      const answer = xhr.response;
      if (xhr.status === 200 && answer) resolve(answer);
      else if (answer && answer.error) reject(failure(xhr.status, answer.error.message, answer.error.code));
      // A proxy says this when it has had no answer itself.
      else if (xhr.status === 502 || xhr.status === 504) reject(noAnswer());
      else reject(failure(xhr.status === 200 ? 0 : xhr.status, tr("The hub's answer made no sense. Try again.")));
    };
    xhr.onerror = xhr.ontimeout = xhr.onabort = () => reject(noAnswer());
    if (body !== undefined) xhr.setRequestHeader("Content-Type", isUpload ? body.type : "application/json");
    xhr.send(isUpload ? body : JSON.stringify(body));
  });
}

export const get = (path) => request("GET", path);
