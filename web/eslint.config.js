import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "sdk/dist", "e2e/artifacts", "client/src/generated"] },
  js.configs.recommended,
  typescript.configs.strict,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  { files: ["**/{starter,public}/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["{client,sdk,app,frames,extension}/src/**/*.{ts,tsx}", "app/worker/*.ts"],
    ignores: ["**/*.test.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: {
      parserOptions: {
        project: ["./tsconfig.json", "./extension/tsconfig.json", "./app/worker/tsconfig.json"],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      eqeqeq: "error",
    },
  },
  {
    files: ["{sdk,app}/src/**/*.{ts,tsx}"],
    plugins: { "react-hooks": reactHooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
);
