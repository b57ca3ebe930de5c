// Turns a camera's photo into a small, upright JPEG. Drawing it on a canvas leaves its date and location behind.

const LONGER_SIDE_PX = 1600;
const QUALITY = 0.8;
const [JPEG_START, EXIF_SEGMENT, PIXELS_SEGMENT] = [0xffd8, 0xffe1, 0xffda];
const [EXIF_LETTERS, LITTLE_ENDIAN, ORIENTATION_TAG] = [0x45786966, 0x4949, 0x0112];
// For each EXIF orientation, the canvas transform that stands the photo upright. From 5 on, width and height swap.
const UPRIGHT = { 1: [1, 0, 0, 1], 2: [-1, 0, 0, 1], 3: [-1, 0, 0, -1], 4: [1, 0, 0, -1], 5: [0, 1, 1, 0], 6: [0, 1, -1, 0], 7: [0, -1, -1, 0], 8: [0, -1, 1, 0] };

function read(blob, method) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: reject });
    reader[method](blob);
  });
}

/** Where a JPEG's EXIF data begins, or null. Each segment has a marker, and then its length. */
function exifStart(bytes) {
  if (bytes.getUint16(0) !== JPEG_START) return null;
  for (let at = 2; bytes.getUint16(at) !== PIXELS_SEGMENT; at += 2 + bytes.getUint16(at + 2)) {
    if (bytes.getUint16(at) === EXIF_SEGMENT && bytes.getUint32(at + 4) === EXIF_LETTERS) return at + 10;
  }
  return null;
}

/**
 * Returns which way up the camera was held, and overwrites that with 1, which means upright.
 * On a canvas, newer browsers obey it and Safari 12 does not. This way none does, and `shrink` turns the photo for all.
 */
function takeOrientation(bytes) {
  try {
    const exif = exifStart(bytes);
    if (exif === null) return 1;
    const little = bytes.getUint16(exif) === LITTLE_ENDIAN;
    const list = exif + bytes.getUint32(exif + 4, little);
    for (let n = 0; n < bytes.getUint16(list, little); n += 1) {
      const entry = list + 2 + 12 * n;
      if (bytes.getUint16(entry, little) !== ORIENTATION_TAG) continue;
      const orientation = bytes.getUint16(entry + 8, little);
      bytes.setUint16(entry + 8, 1, little);
      return orientation in UPRIGHT ? orientation : 1;
    }
  } catch {
    // The EXIF data is damaged, but the picture may be whole.
  }
  return 1;
}

/** Resolves to `{url, jpeg}`: a data URL to show, and a Blob to send. Rejects if the browser cannot open the file. */
export async function shrink(file) {
  const bytes = await read(file, "readAsArrayBuffer");
  const orientation = takeOrientation(new DataView(bytes));
  const src = await read(new Blob([bytes], { type: file.type }), "readAsDataURL");
  const image = new Image();
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src }));

  const scale = Math.min(1, LONGER_SIDE_PX / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), orientation < 5 ? { width, height } : { width: height, height: width });
  const pen = canvas.getContext("2d");
  // A JPEG would make the clear parts of a PNG black.
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = "high";
  pen.setTransform(...UPRIGHT[orientation], canvas.width / 2, canvas.height / 2);
  pen.drawImage(image, -width / 2, -height / 2, width, height);
  const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
  return { url: await read(jpeg, "readAsDataURL"), jpeg };
}
