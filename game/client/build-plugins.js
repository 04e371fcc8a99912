// esbuild plugins that keep code from weighing on the first load of a page that may not need it.
import { readFile } from "node:fs/promises";
import path from "node:path";
import { transform } from "esbuild";

/**
 * esbuild makes a file for each set of modules that the same entry points use, and counts every
 * `import()` as an entry point. So each would cut another small file out of the first load, and
 * small files compress badly. This makes an on-demand module import all that is loaded before it,
 * which `loadedBefore(importer)` lists, so that those modules stay together.
 */
export function keepFirstLoadWhole(loadedBefore) {
  const namespace = "on-demand";
  return {
    name: namespace,
    setup(build) {
      const root = build.initialOptions.absWorkingDir;
      const fromRoot = (file) => path.relative(root, file).replaceAll(path.sep, "/");
      build.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, importer, resolveDir, path: file }) => {
        if (kind !== "dynamic-import") return undefined;
        const pluginData = loadedBefore(fromRoot(importer));
        return { namespace, path: fromRoot(path.resolve(resolveDir, file)), pluginData };
      });
      build.onLoad({ filter: /./, namespace }, ({ path: file, pluginData: before }) => {
        const imports = before.map((module) => `import "./${module}";`);
        return { contents: `${imports.join("")} export * from "./${file}";`, resolveDir: root };
      });
    },
  };
}

/**
 * esbuild puts every stylesheet into the page's own, even one that only on-demand code imports.
 * This turns a `NAME.lazy.css` into a script, which applies it when its importer is loaded.
 */
export const lazyStyles = {
  name: "lazy-styles",
  setup(build) {
    const { target } = build.initialOptions;
    build.onLoad({ filter: /\.lazy\.css$/ }, async ({ path: file }) => {
      const source = await readFile(file, "utf8");
      const { code } = await transform(source, { loader: "css", minify: true, target });
      // The pages' content security policy allows a constructed sheet, but no <style> element.
      const contents = `
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(${JSON.stringify(code)});
        document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];`;
      return { contents, loader: "js" };
    });
  },
};

/**
 * The registries name the code of every game, but a game's page deals only its own site's boards.
 * This empties the modules in `files`, so that each of their exports is undefined.
 */
export function leaveOut(files) {
  return {
    name: "leave-out",
    setup(build) {
      const unwanted = files.map((file) => path.join(build.initialOptions.absWorkingDir, file));
      build.onLoad({ filter: /\.ts$/ }, async ({ path: file }) => {
        if (!unwanted.includes(file)) return undefined;
        const exports = (await readFile(file, "utf8")).matchAll(
          /^export (?:const|function) (\w+)/gm,
        );
        return { contents: `export let ${Array.from(exports, ([, name]) => name).join()};` };
      });
    },
  };
}
