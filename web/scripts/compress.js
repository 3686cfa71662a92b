// Writes .gz and .br beside each compressible asset, so that the server never compresses while it serves.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

const assets = resolve(import.meta.dirname, "..", process.env.SIDELIGHT_WEB_OUT ?? "dist", "assets");
const names = (await readdir(assets, { recursive: true })).filter((name) => /\.(js|css|svg|json|html)$/.test(name));

await Promise.all(
  names.map(async (name) => {
    const path = join(assets, name);
    const body = await readFile(path);
    await writeFile(`${path}.gz`, await promisify(gzip)(body, { level: 9 }));
    // The highest quality takes several times as long, for about 2% less.
    const params = { [constants.BROTLI_PARAM_QUALITY]: 10 };
    await writeFile(`${path}.br`, await promisify(brotliCompress)(body, { params }));
  }),
);
