// Opens and saves files in the encodings that krmd takes.

/** @typedef {{name: string, encoding: "UTF-8" | "UTF-16LE" | "UTF-16BE", hasMark: boolean}} Origin How a text was saved. */

export const byteOrderMark = "\ufeff";

/**
 * Returns a file's text, without its byte order mark.
 * @param {File} file
 * @returns {Promise<{text: string, origin: Origin}>}
 */
export async function openFile(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  /** @type {Origin["encoding"]} */
  let encoding = "UTF-8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) {
    encoding = "UTF-16LE";
  } else if (bytes[0] === 0xfe && bytes[1] === 0xff) {
    encoding = "UTF-16BE";
  }
  let text;
  try {
    // Without `fatal`, a decoder replaces what is invalid, and the download would differ there.
    text = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`it is not valid ${encoding}; save it as UTF-8`, { cause });
  }
  return { text: withoutMark(text), origin: { name: file.name, encoding, hasMark: text.startsWith(byteOrderMark) } };
}

/** @param {string} text */
export function withoutMark(text) {
  return text.startsWith(byteOrderMark) ? text.slice(1) : text;
}

/**
 * Downloads a text as its origin was saved.
 * @param {string} text
 * @param {Origin} origin
 */
export function download(text, origin) {
  const marked = (origin.hasMark ? byteOrderMark : "") + withoutMark(text);
  const content = origin.encoding === "UTF-8" ? marked : utf16(marked, origin.encoding === "UTF-16LE");
  const link = document.createElement("a");
  // With a type that it knows, a browser may add an extension to the name.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = origin.name;
  link.click();
  // Nothing tells when the browser has read the content.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} text
 * @param {boolean} isLittleEndian
 */
function utf16(text, isLittleEndian) {
  const bytes = new DataView(new ArrayBuffer(2 * text.length));
  for (let i = 0; i < text.length; i++) {
    bytes.setUint16(2 * i, text.charCodeAt(i), isLittleEndian);
  }
  return bytes.buffer;
}
