// Run from the top of the repository, to which the patterns are relative.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["tests/openapi/generated/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["docs/**/*.mjs", "src/**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  // Browser tests also hold functions that run in the page.
  {
    files: ["tests/**/*.mjs"],
    languageOptions: { globals: { ...globals.nodeBuiltin, ...globals.browser } },
  },
];
