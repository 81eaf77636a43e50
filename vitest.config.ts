import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The limits only catch hangs: no test asserts on time.
const limits = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 60_000 } } };

/** `python3` is often a version manager's script, which takes longer than a virtual IDE. The tests start hundreds. */
function interpreter(): string {
  try {
    return execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  } catch {
    return "python3"; // The virtual IDE then names the cause.
  }
}

// The many virtual IDEs share compiled Python.
const env = { PYTHONDONTWRITEBYTECODE: "" };

// No test replaces a module, so the files share what is loaded.
const shared = {
  isolate: false,
  restoreMocks: true,
  env: { ...env, CTRLX_MCP_PYTHON: process.env.CTRLX_MCP_PYTHON || interpreter() },
};

export default defineConfig({
  test: {
    globalSetup: "tests/support/bundle.ts",
    // Most tests wait for a virtual IDE, so a small machine can run more of them than it has cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      { test: { name: "quick", include: ["tests/**/*.test.ts"], exclude: ["tests/heavy/**"], ...limits, ...shared } },
      { test: { name: "heavy", include: ["tests/heavy/**/*.test.ts"], ...limits, env } },
    ],
  },
});
