// Talking to the server, and to the user's own disk.

import { html } from "../viewer/dom.js";

const TOAST_LASTS = 9000; // milliseconds
let toastTimer;

/** An error whose message is written for the user. One that nobody catches is shown. */
function refusal(message, status) {
  return Object.assign(new Error(message), { told: true, status });
}

export async function request(path, body, method = body ? "POST" : "GET") {
  const options = { method, headers: { "content-type": "application/json" } };
  const response = await fetch(`/api/${path}`, { ...options, body: JSON.stringify(body) }).catch(
    () => {
      throw refusal("The server has stopped. Start `hulldown serve` again: nothing is lost.");
    },
  );
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw refusal(error ?? response.statusText, response.status);
}

export async function ask(path, body, method) {
  return (await request(path, body, method)).json();
}

export function complain(words) {
  const toast = document.getElementById("toast");
  toast.textContent = words;
  toast.onclick = () => toast.replaceChildren();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(toast.onclick, TOAST_LASTS);
}

/** A file as the server takes it. */
export function uploadOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, data: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(refusal(`${file.name}: cannot be read`));
    reader.readAsDataURL(file);
  });
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
