import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

// Imports point one way: engine < shell < board, network < play < panels < pages.
const mayNotImport = {
  engine: ["shell", "board", "network", "play", "panels", "pages"],
  shell: ["board", "network", "play", "panels", "pages"],
  board: ["network", "play", "panels", "pages"],
  network: ["board", "play", "panels", "pages"],
  play: ["panels", "pages"],
  panels: ["pages"],
};

const layers = Object.entries(mayNotImport).map(([layer, above]) => ({
  files: [`src/${layer}/**`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${above.join("|")})/`,
            message: `${layer}/ may not import from ${above.join(", ")}.`,
          },
        ],
      },
    ],
  },
}));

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
    files: ["src/engine/**"],
    rules: { "no-restricted-globals": ["error", "window", "document", "localStorage", "fetch"] },
  },
);
