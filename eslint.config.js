import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

// Text from a file must stay text, and a page makes no request.
const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];
const makesRequests = ["fetch", "XMLHttpRequest", "WebSocket", "EventSource"];

export default [
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-globals": ["error", ...makesRequests],
      "no-restricted-properties": ["error", ...parsesMarkup.map((property) => ({ property }))],
    },
  },
  {
    files: ["**/*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      ...css.configs.recommended.rules,
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      "css/use-baseline": ["error", { available: 2024, allowProperties: ["user-select"] }],
    },
  },
];
