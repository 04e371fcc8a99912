import { readdirSync } from "node:fs";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

// Each folder of src/, and the others that it may import.
const mayImport = {
  styles: [],
  engine: [],
  verify: ["engine"],
  shell: ["styles"],
  kit: ["verify", "shell", "network"],
  board: ["engine", "shell"],
  network: ["engine", "verify", "shell"],
  play: ["engine", "verify", "shell", "board", "network"],
  panels: ["engine", "verify", "shell", "board", "network", "play"],
  pages: ["styles", "engine", "verify", "shell", "board", "network", "play", "panels", "kit"],
};

for (const name of readdirSync(new URL("src", import.meta.url))) {
  if (!name.startsWith(".") && !Object.hasOwn(mayImport, name)) {
    throw new Error(`src/${name} is in no layer; add it to eslint.config.js`);
  }
}

const onDemand = {
  regex: "/verify/(?!(bounds|detail|fields|json|replay)\\.ts$)",
  allowTypeImports: true,
  message: "Only verify/'s readers belong in a page's first load. Load the rest with import().",
};

const layers = Object.entries(mayImport).map(([layer, allowed]) => {
  const barred = Object.keys(mayImport).filter((name) => ![layer, ...allowed].includes(name));
  // The slash is escaped because a selector's pattern cannot hold one.
  const regex = `^(\\.\\.\\x2f)+(${barred.join("|")})\\x2f`;
  const message = `${layer}/ may not import from ${barred.join(", ")}.`;
  const selector = `ImportExpression[source.value=/${regex}/]`;
  return {
    files: [`src/${layer}/**/*.ts`],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        { patterns: [{ regex, message }, onDemand] },
      ],
      "no-restricted-syntax": ["error", { selector, message }],
    },
  };
});

export default defineConfig(
  {
    files: ["**/*.ts"],
    extends: [js.configs.recommended, ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        {
          allowForKnownSafeCalls: [
            { from: "package", package: "node:test", name: ["test", "describe", "it"] },
          ],
        },
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names are text, never markup: build nodes with el().",
        })),
      ],
    },
  },
  ...layers,
  {
    // All of the check but its button is loaded on demand.
    files: ["src/pages/replay/check/*.ts"],
    ignores: ["**/button.ts"],
    rules: { "@typescript-eslint/no-restricted-imports": "off" },
  },
  {
    files: ["src/{engine,verify}/**/*.ts"],
    rules: { "no-restricted-globals": ["error", "window", "document", "localStorage", "fetch"] },
  },
);
