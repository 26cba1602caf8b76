import { createRequire } from "node:module";

// ./dev installs the linters among its downloads, where a plain import does not look.
const require = createRequire(new URL("build/downloads/npm/", import.meta.url));
const globals = require("globals");

export default [
  { ignores: ["build*/", "troop-runs/"] },
  require("@eslint/js").configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    // A page's scripts share one scope, which tsc checks as a whole.
    files: ["**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  // The benchmarks hold functions that they send to a page.
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
