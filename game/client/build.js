// Bundles each src/pages/NAME/main.ts into ../static: NAME.html, and hashed assets beside their
// compressed copies. `node build.js FOLDER` writes there instead.
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { keepFirstLoadWhole, lazyStyles, leaveOut } from "./build-plugins.js";

// The server puts the instance's name in place of %NAME%.
const TITLES = {
  orb: "Orb · no-guess Minesweeper on a sphere",
  quarry: "Quarry · no-guess Minesweeper",
  daily: "Orb Daily · %NAME%",
  replay: "Replay · %NAME%",
  player: "Player · %NAME%",
  review: "Review · %NAME%",
  history: "Your history · %NAME%",
  boards: "Leaderboards · %NAME%",
  status: "Status · %NAME%",
  submit: "Post a score · %NAME%",
  mod: "Moderation · %NAME%",
  "not-found": "No such page · %NAME%",
};
const GAME_PAGES = ["orb", "quarry"];
const BOOT = "src/shell/boot.ts";
const ICON = "src/shell/icon.svg";
const FORGE = "src/play/forge-worker.ts";
const JUDGE = "src/pages/replay/check/judge-worker.ts";
const KIT = "src/kit/kit.ts";
const KIT_TYPES = "src/kit/public.d.ts";
// The kit's styles go into its shadow root, so they are text.
const AS_KIT = { format: "esm", loader: { ".css": "text" } };
// What a game's page has loaded before it asks for more. The worker has only the engine.
const ENGINE = ["src/engine/board.ts", "src/engine/surface.ts"];
const SCREEN = ["src/pages/game/screen.ts"];
// Built-in code that only one of the two games can use.
const ONLY_QUARRY = ["src/engine/generators/quarry.ts"];
const ONLY_ORB = [
  "src/engine/generators/orb.ts",
  "src/engine/surfaces/sphere/sphere.ts",
  "src/board/surfaces/sphere.ts",
];

const root = path.dirname(fileURLToPath(import.meta.url));
const output = path.resolve(process.argv[2] ?? path.join(root, "../static"));
const assets = path.join(output, "assets");
const entryOf = (page) => `src/pages/${page}/main.ts`;
const present = (file) => existsSync(path.join(root, file));
const assetUrl = (file) => `/assets/${path.basename(file)}`;

function bundle(entries, options) {
  return build({
    absWorkingDir: root,
    entryPoints: Object.entries(entries).map(([out, file]) => ({ in: file, out })),
    outdir: assets,
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    target: ["es2022", "chrome111", "firefox115", "safari16.4"],
    loader: { ".svg": "copy" },
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    logLevel: "warning",
    ...options,
  });
}

/** The chunks that a script needs before it can run, so that the page can ask for all at once. */
function staticImports(outputs, file, found = new Set()) {
  for (const { path: chunk, kind } of outputs[file].imports) {
    if (kind === "import-statement" && !found.has(chunk)) {
      staticImports(outputs, chunk, found.add(chunk));
    }
  }
  return found;
}

function renderPage(template, page, outputs) {
  const builtFrom = (source) =>
    Object.keys(outputs).find(
      (file) => outputs[file].entryPoint === source || (source === ICON && file.endsWith(".svg")),
    );
  const script = builtFrom(entryOf(page));
  const forge = Object.keys(outputs).find((file) =>
    path.basename(file).startsWith(page === "orb" ? "orb-forge-" : "forge-"),
  );
  const head = [
    `<link rel="icon" href="${assetUrl(builtFrom(ICON))}" />`,
    `<script src="${assetUrl(builtFrom(BOOT))}"></script>`,
    `<link rel="stylesheet" href="${assetUrl(outputs[script].cssBundle)}" />`,
    `<script type="module" src="${assetUrl(script)}"></script>`,
    ...[...staticImports(outputs, script)].map(
      (chunk) => `<link rel="modulepreload" href="${assetUrl(chunk)}" />`,
    ),
    `<meta name="forge-worker" content="${assetUrl(forge)}" />`,
  ];
  if (page === "replay") {
    head.push(`<meta name="judge-worker" content="${assetUrl(builtFrom(JUDGE))}" />`);
  }
  return template
    .replace("%TITLE%", TITLES[page])
    .replace("%PAGE%", page)
    .replace("<!-- assets -->", head.join(""))
    .replace(/\n\s*/g, "\n");
}

// A running server may be reading the folder, so no file is ever seen half written.
async function publish(file, contents) {
  const draft = `${file}.${process.pid}.draft`;
  await writeFile(draft, contents);
  await rename(draft, file);
}

async function publishCompressed(file, contents) {
  await publish(`${file}.gz`, gzipSync(contents, { level: 9 }));
  await publish(`${file}.br`, brotliCompressSync(contents));
  await publish(file, contents);
}

/** Other sites name the kit's address, so it is one file, with no hash in its name. */
async function publishKit() {
  const { outputFiles } = await bundle({ kit: KIT }, AS_KIT).catch(() => process.exit(1));
  await publishCompressed(path.join(output, "kit.js"), outputFiles[0].contents);
  await publish(path.join(output, "kit.d.ts"), await readFile(path.join(root, KIT_TYPES)));
}

/** The page for an iframe has none of the frame that the other pages share. */
async function publishEmbed(outputs) {
  const script = Object.keys(outputs).find((file) => outputs[file].entryPoint === entryOf("embed"));
  const template = await readFile(path.join(root, "src/pages/embed/page.html"), "utf8");
  const tag = `<script type="module" src="${assetUrl(script)}"></script>`;
  await publish(path.join(output, "embed.html"), template.replace("<!-- assets -->", tag));
}

async function publishAssets(files) {
  await mkdir(assets, { recursive: true });
  for (const { path: file, contents } of files) {
    if (existsSync(file)) continue; // the name holds a hash of the contents
    await publishCompressed(file, contents);
  }
}

async function removeStaleAssets(files) {
  const current = new Set(files.map((file) => path.basename(file.path)));
  for (const name of await readdir(assets)) {
    if (!name.endsWith(".draft") && !current.has(name.replace(/\.(gz|br)$/, ""))) {
      await rm(path.join(assets, name), { force: true });
    }
  }
}

const pages = Object.keys(TITLES).filter((page) => present(entryOf(page)));
const others = pages.filter((page) => !GAME_PAGES.includes(page));
const entriesOf = (names) => Object.fromEntries(names.map((page) => [page, entryOf(page)]));
const MODULES = { format: "esm", splitting: true, plugins: [lazyStyles] };
// Sharing code with the other pages would cut a game's into many files, which compress worse.
const bundleGame = (entries, unused, loadedBefore) =>
  bundle(entries, {
    ...MODULES,
    plugins: [lazyStyles, leaveOut(unused), keepFirstLoadWhole(loadedBefore)],
  });
const results = await Promise.all([
  bundleGame({ orb: entryOf("orb"), "orb-forge": FORGE }, ONLY_QUARRY, (file) =>
    file.startsWith("src/engine/") ? ENGINE : SCREEN,
  ),
  // Quarry's boards need no worker.
  bundleGame({ quarry: entryOf("quarry") }, ONLY_ORB, () => SCREEN),
  bundle(entriesOf(others), MODULES),
  // By themselves, so that no chunk gives these workers code that needs a page.
  bundle({ judge: JUDGE, forge: FORGE }, MODULES),
  bundle({ boot: BOOT, icon: ICON }, { format: "iife" }),
  bundle(entriesOf(["embed"]), AS_KIT),
]).catch(() => process.exit(1)); // esbuild has printed the errors

const outputs = Object.assign({}, ...results.map((result) => result.metafile.outputs));
// esbuild also writes a stylesheet for each on-demand script, which only repeats the page's.
const isUsed = (name) => !name.endsWith(".css") || pages.includes(name.replace(/-[^-]+$/, ""));
const files = results
  .flatMap((result) => result.outputFiles)
  .filter((file) => isUsed(path.basename(file.path)));
const template = await readFile(path.join(root, "src/shell/page.html"), "utf8");
await publishAssets(files);
await publishKit();
await publishEmbed(outputs);
for (const page of pages) {
  await publish(path.join(output, `${page}.html`), renderPage(template, page, outputs));
}
await removeStaleAssets(files);
